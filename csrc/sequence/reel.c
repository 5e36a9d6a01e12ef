#include "sequence/reel.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "base/size.h"

tl_reel tl_reel_of(tl_stack stack) {
    return (tl_reel){.frames = stack.frames,
                     .rows = stack.rows,
                     .cols = stack.cols,
                     .data = stack.data,
                     .batch = stack.frames};
}

static int compare_frames(const void *a, const void *b) {
    const size_t first = *(const size_t *)a, second = *(const size_t *)b;
    return (first > second) - (first < second);
}

/* wanted: [count], which is sorted and loses its repeats. */
static tl_status load(tl_context *ctx, const tl_reel *reel, size_t *wanted, size_t count) {
    qsort(wanted, count, sizeof *wanted, compare_frames);
    size_t distinct = 0;
    for (size_t k = 0; k < count; k++)
        if (distinct == 0 || wanted[k] != wanted[distinct - 1])
            wanted[distinct++] = wanted[k];
    if (distinct > reel->batch)
        return TL_FAIL(ctx, "expected at most %zu frames at a time, got %zu", reel->batch,
                       distinct);
    for (size_t slot = 0; slot < distinct; slot++)
        reel->slots[wanted[slot]] = slot;
    return distinct > 0 ? reel->fill(ctx, reel, (tl_frame_list){wanted, distinct}) : TL_OK;
}

tl_status tl_reel_load(tl_context *ctx, const tl_reel *reel, tl_frame_list frames, size_t first,
                       size_t count) {
    if (!reel->slots)
        return TL_OK;
    const tl_block *mark = tl_mark(ctx);
    TL_SCRATCH(ctx, size_t, wanted, count);
    for (size_t k = 0; k < count; k++)
        wanted[k] = tl_listed(frames, first + k);
    TL_TRY(load(ctx, reel, wanted, count));
    tl_release(ctx, mark);
    return TL_OK;
}

size_t tl_pass_stops(tl_pass pass) {
    return pass.stops ? tl_size_min(pass.stops, pass.frames.count) : pass.frames.count;
}

/* Each stop lies in its own share of the list. Multiples of the golden ratio say where, so that a
 * sample falls in with no rhythm of the camera. */
static size_t place_of(tl_pass pass, size_t stop) {
    const size_t count = pass.frames.count, within = (stop * 40503 % 65536) * count / 65536;
    return (stop * count + within) / tl_pass_stops(pass);
}

/* Brings the frames of as many stops to hand as a batch holds, from `first` to *end - 1. */
static tl_status load_stops(tl_context *ctx, tl_pass pass, size_t first, size_t *end) {
    const tl_reel *reel = pass.reel;
    const tl_block *mark = tl_mark(ctx);
    const size_t room = tl_size_max(reel->batch, TL_LEAST_BATCH);
    TL_SCRATCH(ctx, size_t, wanted, room);
    size_t count = 0, next = 0; /* the first place that is not yet wanted */
    for (*end = first; *end < tl_pass_stops(pass); ++*end) {
        const size_t place = place_of(pass, *end);
        const size_t beyond = tl_size_min(place + pass.margin + 1, pass.frames.count);
        next = tl_size_max(next, place - tl_size_min(place, pass.margin));
        if (count + beyond - next > room)
            break;
        while (next < beyond)
            wanted[count++] = tl_listed(pass.frames, next++);
    }
    TL_TRY(load(ctx, reel, wanted, count));
    tl_release(ctx, mark);
    return TL_OK;
}

typedef struct {
    tl_pass pass;
    size_t first;
    void (*visit)(void *job, tl_stop stop);
    void *job;
} visit_job;

static void visit_stop(void *argument, size_t task, size_t worker) {
    const visit_job *visits = argument;
    const size_t stop = visits->first + task;
    visits->visit(visits->job, (tl_stop){stop, place_of(visits->pass, stop), worker});
}

tl_status tl_visit_frames(tl_context *ctx, tl_pass pass, void (*visit)(void *job, tl_stop stop),
                          void *job) {
    const size_t stops = tl_pass_stops(pass);
    for (size_t first = 0, end = stops; first < stops; first = end) {
        if (pass.reel->slots)
            TL_TRY(load_stops(ctx, pass, first, &end));
        TL_TRY(tl_parallel(ctx, end - first, visit_stop, &(visit_job){pass, first, visit, job}));
    }
    return TL_OK;
}

typedef struct {
    tl_strand whole;
    void (*follow)(void *job, tl_strand strand);
    void *job;
} follow_job;

static void follow_strand(void *argument, size_t task, size_t worker) {
    (void)worker;
    const follow_job *strands = argument;
    tl_strand strand = strands->whole;
    strand.pixel = task * TL_STRAND_PIXELS;
    strand.pixels = tl_size_min(TL_STRAND_PIXELS, strand.pixels - strand.pixel);
    strands->follow(strands->job, strand);
}

tl_status tl_follow_pixels(tl_context *ctx, const tl_reel *reel, tl_frame_list frames,
                           void (*follow)(void *job, tl_strand strand), void *job) {
    const size_t pixels = tl_reel_pixels(reel), room = tl_size_max(reel->batch, TL_LEAST_BATCH);
    for (size_t first = 0, end; first < frames.count; first = end) {
        const size_t before = first - (first > 0);
        end = tl_size_min(before + room, frames.count);
        TL_TRY(tl_reel_load(ctx, reel, frames, before, end - before));
        TL_TRY(tl_parallel(ctx, tl_size_blocks(pixels, TL_STRAND_PIXELS), follow_strand,
                           &(follow_job){{0, pixels, first, end}, follow, job}));
    }
    return TL_OK;
}
