/* Each probe's checksums go through a hash table, so the time is linear in the frames. */
#include "prepare/recurrence.h"

#include <string.h>

#include "base/parallel.h"
#include "base/size.h"

/* A very long recording gets fewer probes, or they would outweigh all else that streaming holds. */
enum { MOST_CHECKSUMS = 1 << 24 };

typedef struct {
    uint32_t checksum, seen; /* the last place that had it, from 1; 0 in a free slot */
} slot;

typedef struct {
    tl_recurrence found; /* its ages are checksums at first */
    slot *tables;        /* [threads, slots] */
    size_t slots;
} recurrence_job;

tl_status tl_recurrence_start(tl_context *ctx, size_t places, size_t pixels, tl_recurrence *found) {
    const size_t affordable = tl_size_min(tl_size_blocks(MOST_CHECKSUMS, places), TL_MOST_PROBES);
    const size_t probes = tl_size_min(pixels / TL_PROBE_PIXELS, affordable);
    TL_SCRATCH(ctx, uint32_t, ages, tl_size_mul(places, probes));
    *found = (tl_recurrence){places, probes, pixels / tl_size_max(probes, 1), ages};
    return TL_OK;
}

void tl_recurrence_add(const tl_recurrence *found, size_t place, const float *frame) {
    for (size_t probe = 0; probe < found->probes; probe++) {
        uint64_t words[TL_PROBE_PIXELS / 2], sum = 0;
        memcpy(words, frame + probe * found->spacing, sizeof words);
        for (size_t k = 0; k < TL_PROBE_PIXELS / 2; k++) /* an odd factor mixes the bits upward */
            sum = (sum ^ sum >> 32 ^ words[k] ^ words[k] >> 47) * 0x9E3779B97F4A7C15U;
        found->ages[place * found->probes + probe] = (uint32_t)(sum >> 32);
    }
}

static void follow_probe(void *argument, size_t probe, size_t worker) {
    const recurrence_job *job = argument;
    slot *table = memset(job->tables + worker * job->slots, 0, job->slots * sizeof *table);
    for (size_t place = 0; place < job->found.places; place++) {
        uint32_t *entry = &job->found.ages[place * job->found.probes + probe];
        size_t at = *entry % job->slots;
        while (table[at].seen && table[at].checksum != *entry)
            at = (at + 1) % job->slots;
        const slot last = table[at];
        table[at] = (slot){*entry, (uint32_t)place + 1};
        *entry = last.seen ? table[at].seen - last.seen : 0;
    }
}

tl_status tl_recurrence_finish(tl_context *ctx, const tl_recurrence *found) {
    const size_t slots = 2 * found->places + 1;
    TL_SCRATCH(ctx, slot, tables, tl_size_mul(ctx->threads, slots));
    return tl_parallel(ctx, found->probes, follow_probe, &(recurrence_job){*found, tables, slots});
}
