/* Each probe's checksums go through a hash table, so the time is linear in the frames. */
#include "prepare/recurrence.h"

#include <string.h>

#include "base/parallel.h"
#include "base/size.h"

typedef struct {
    uint32_t checksum, seen; /* the last place that had it, from 1; 0 in a free slot */
} slot;

typedef struct {
    tl_stack stack;
    tl_frame_list frames;
    tl_recurrence found; /* its ages are checksums at first */
    slot *tables;        /* [threads, slots] */
    size_t slots;
} recurrence_job;

static void sum_probes(void *argument, size_t place, size_t worker) {
    (void)worker;
    const recurrence_job *job = argument;
    const float *frame = tl_stack_frame(job->stack, job->frames.index[place]).data;
    for (size_t probe = 0; probe < job->found.probes; probe++) {
        uint64_t words[TL_PROBE_PIXELS / 2], sum = 0;
        memcpy(words, frame + probe * job->found.spacing, sizeof words);
        for (size_t k = 0; k < TL_PROBE_PIXELS / 2; k++) /* an odd factor mixes the bits upward */
            sum = (sum ^ sum >> 32 ^ words[k] ^ words[k] >> 47) * 0x9E3779B97F4A7C15U;
        job->found.ages[place * job->found.probes + probe] = (uint32_t)(sum >> 32);
    }
}

static void follow_probe(void *argument, size_t probe, size_t worker) {
    const recurrence_job *job = argument;
    slot *table = memset(job->tables + worker * job->slots, 0, job->slots * sizeof *table);
    for (size_t place = 0; place < job->frames.count; place++) {
        uint32_t *entry = &job->found.ages[place * job->found.probes + probe];
        size_t at = *entry % job->slots;
        while (table[at].seen && table[at].checksum != *entry)
            at = (at + 1) % job->slots;
        const slot last = table[at];
        table[at] = (slot){*entry, (uint32_t)place + 1};
        *entry = last.seen ? table[at].seen - last.seen : 0;
    }
}

tl_status tl_find_recurrence(tl_context *ctx, tl_stack stack, tl_frame_list frames,
                             tl_recurrence *found) {
    const size_t pixels = tl_stack_pixels(stack);
    const size_t probes = tl_size_min(pixels / TL_PROBE_PIXELS, TL_MOST_PROBES);
    const size_t slots = 2 * frames.count + 1;
    TL_SCRATCH(ctx, uint32_t, ages, tl_size_mul(frames.count, probes));
    TL_SCRATCH(ctx, slot, tables, tl_size_mul(tl_size_min(ctx->threads, probes), slots));
    *found = (tl_recurrence){probes, pixels / tl_size_max(probes, 1), ages};
    recurrence_job job = {stack, frames, *found, tables, slots};
    TL_TRY(tl_parallel(ctx, frames.count, sum_probes, &job));
    return tl_parallel(ctx, probes, follow_probe, &job);
}
