#include "prepare/repair.h"

#include <string.h>

#include "base/parallel.h"
#include "base/size.h"
#include "image/flood.h"
#include "image/morphology.h"

typedef struct {
    const tl_reel *reel;
    tl_frame_list cold;
    double *sums, *readings; /* [rows, cols] */
} cold_job;

static void add_cold(void *argument, tl_strand strand) {
    const cold_job *job = argument;
    for (size_t place = strand.first; place < strand.end; place++) {
        const float *values = tl_reel_at(job->reel, job->cold, place);
        for (size_t i = strand.pixel; i < strand.pixel + strand.pixels; i++)
            if (tl_is_reading(values[i])) {
                job->sums[i] += values[i];
                job->readings[i]++;
            }
    }
}

tl_status tl_cold_picture(tl_context *ctx, const tl_reel *reel, tl_frame_list cold, float *mean) {
    const size_t pixels = tl_reel_pixels(reel);
    TL_SCRATCH(ctx, double, sums, tl_size_mul(2, pixels));
    memset(sums, 0, 2 * pixels * sizeof *sums);
    cold_job job = {reel, cold, sums, sums + pixels};
    TL_TRY(tl_follow_pixels(ctx, reel, cold, add_cold, &job));
    for (size_t i = 0; i < pixels; i++)
        mean[i] = job.readings[i] > 0 ? (float)(sums[i] / job.readings[i]) : NAN;
    return TL_OK;
}

typedef struct {
    const tl_reel *reel;
    tl_frame_list frames;
    const float *offset;
    bool *deep;  /* [threads, rows, cols]: pixels that had no neighbour to be filled from */
    bool *empty; /* [frames.count] */
} hole_job;

static void mark_deep(void *argument, tl_stop stop) {
    const hole_job *job = argument;
    const size_t pixels = tl_reel_pixels(job->reel);
    const float *frame = tl_reel_at(job->reel, job->frames, stop.place);
    bool *deep = job->deep + stop.worker * pixels;
    size_t holes = 0;
    for (size_t pixel = 0; pixel < pixels; pixel++) {
        if (tl_is_reading(frame[pixel] - job->offset[pixel]))
            continue;
        holes++;
        if (deep[pixel])
            continue;
        const tl_touching near = tl_pixels_touching(pixel, job->reel->rows, job->reel->cols);
        deep[pixel] = true;
        for (const size_t *i = near.pixel; i < near.pixel + near.count; i++)
            deep[pixel] = deep[pixel] && !tl_is_reading(frame[*i] - job->offset[*i]);
    }
    job->empty[stop.place] = holes == pixels;
}

tl_status tl_find_wide_holes(tl_context *ctx, const tl_reel *reel, tl_frame_list frames,
                             const float *offset, float *wide) {
    const size_t pixels = tl_reel_pixels(reel);
    TL_SCRATCH(ctx, bool, deep, tl_size_mul(ctx->threads, pixels));
    TL_SCRATCH(ctx, bool, empty, frames.count);
    memset(deep, 0, ctx->threads * pixels * sizeof *deep);
    TL_TRY(tl_visit_frames(ctx, (tl_pass){.reel = reel, .frames = frames}, mark_deep,
                           &(hole_job){reel, frames, offset, deep, empty}));
    for (size_t place = 0; place < frames.count; place++)
        if (empty[place])
            return TL_FAIL(ctx, "frame %zu has no good pixel to repair the others from",
                           tl_listed(frames, place) + 1);
    bool any = false;
    for (size_t worker = 0; worker < ctx->threads; worker++)
        for (size_t i = 0; i < pixels; i++) {
            deep[i] |= deep[worker * pixels + i];
            any |= deep[i];
        }
    if (any)
        TL_TRY(tl_dilate(ctx, deep, reel->rows, reel->cols, 1.5, deep));
    for (size_t i = 0; i < pixels; i++)
        wide[i] = deep[i];
    return TL_OK;
}

typedef struct {
    const tl_context *ctx;
    tl_stack frames;
    const float *offset;
    tl_flood_state *floods; /* [threads] */
} repair_job;

static void repair_frame(void *argument, size_t index, size_t worker) {
    const repair_job *job = argument;
    const tl_matrix32 frame = tl_stack_frame(job->frames, index);
    const float *offset = job->offset;
    int any_hole = 0;
    for (size_t i = 0; i < frame.rows * frame.cols; i++) {
        const float value = frame.data[i] - offset[i];
        any_hole |= !tl_is_reading(value);
        frame.data[i] = tl_is_reading(value) ? value : NAN;
    }
    if (any_hole)
        tl_fill_missing(job->ctx, frame, &job->floods[worker]);
}

tl_status tl_repair_frames(tl_context *ctx, tl_stack frames, const float *offset) {
    TL_SCRATCH(ctx, tl_flood_state, floods, ctx->threads);
    for (size_t worker = 0; worker < ctx->threads; worker++)
        TL_TRY(tl_flood_start(ctx, frames.rows, frames.cols, &floods[worker]));
    TL_TRY(
        tl_parallel(ctx, frames.frames, repair_frame, &(repair_job){ctx, frames, offset, floods}));
    return tl_poll(ctx);
}
