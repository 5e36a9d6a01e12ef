#include "prepare/readings.h"

#include "base/size.h"
#include "prepare/readings_kernel.h"

typedef struct {
    const tl_reel *reel;
    const float *bad_pixels;
    float ceiling;
    tl_level *levels;
} level_job;

static void measure_frame(void *argument, tl_stop stop) {
    const level_job *job = argument;
    const tl_frame_list frames = tl_every_frame(job->reel);
    const float *now = tl_reel_at(job->reel, frames, stop.place);
    const float *before = tl_reel_at(job->reel, frames, stop.place - (stop.place > 0));
    const tl_readings_kernels *kernels = TL_SIMD_SELECT(tl_readings_table);
    job->levels[stop.place] =
        kernels->level(now, before, job->bad_pixels, tl_reel_pixels(job->reel), job->ceiling);
}

tl_status tl_frame_levels(tl_context *ctx, const tl_reel *reel, const float *bad_pixels,
                          float ceiling, tl_level *levels) {
    return tl_visit_frames(ctx, (tl_pass){reel, tl_every_frame(reel), .margin = 1}, measure_frame,
                           &(level_job){reel, bad_pixels, ceiling, levels});
}

typedef struct {
    const tl_reel *reel;
    tl_frame_list frames;
    tl_history history;
} history_job;

static void extend_history(void *argument, tl_strand strand) {
    const history_job *job = argument;
    const tl_readings_kernels *kernels = TL_SIMD_SELECT(tl_readings_table);
    for (size_t place = strand.first; place < strand.end; place++)
        kernels->extend_history(
            tl_reel_at(job->reel, job->frames, place),
            tl_reel_at(job->reel, job->frames, place - (place > 0)),
            tl_reel_at(job->reel, job->frames, place + (place + 1 < strand.end)), job->history,
            strand.pixel, strand.pixels);
}

tl_status tl_pixel_history(tl_context *ctx, const tl_reel *reel, tl_frame_list frames,
                           tl_history *history) {
    const size_t pixels = tl_reel_pixels(reel);
    TL_SCRATCH(ctx, float, room, tl_size_mul(4, pixels));
    *history = (tl_history){room, room + pixels, room + 2 * pixels, room + 3 * pixels};
    for (size_t i = 0; i < pixels; i++) {
        history->low[i] = history->finest_step[i] = INFINITY;
        history->high[i] = -INFINITY;
        history->missing[i] = 0;
    }
    return tl_follow_pixels(ctx, reel, frames, extend_history,
                            &(history_job){reel, frames, *history});
}
