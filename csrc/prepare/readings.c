#include "prepare/readings.h"

#include "base/parallel.h"
#include "base/size.h"
#include "prepare/readings_kernel.h"

enum { CHUNK = 1024 }; /* pixels, whose history stays in the nearest cache */

typedef struct {
    tl_stack stack;
    const float *bad_pixels;
    float ceiling;
    tl_level *levels;
} level_job;

static void measure_frame(void *argument, size_t frame, size_t worker) {
    (void)worker;
    const level_job *job = argument;
    const float *now = tl_stack_frame(job->stack, frame).data;
    const float *before = frame ? tl_stack_frame(job->stack, frame - 1).data : now;
    const tl_readings_kernels *kernels = TL_SIMD_SELECT(tl_readings_table);
    job->levels[frame] =
        kernels->level(now, before, job->bad_pixels, tl_stack_pixels(job->stack), job->ceiling);
}

tl_status tl_frame_levels(tl_context *ctx, tl_stack stack, const float *bad_pixels, float ceiling,
                          tl_level *levels) {
    return tl_parallel(ctx, stack.frames, measure_frame,
                       &(level_job){stack, bad_pixels, ceiling, levels});
}

typedef struct {
    tl_stack stack;
    tl_frame_list frames;
    tl_history history;
} history_job;

static void follow_chunk(void *argument, size_t chunk, size_t worker) {
    (void)worker;
    const history_job *job = argument;
    const tl_history history = job->history;
    const size_t first = chunk * CHUNK;
    const size_t count = tl_size_min(CHUNK, tl_stack_pixels(job->stack) - first);
    for (size_t i = first; i < first + count; i++) {
        history.low[i] = history.finest_step[i] = INFINITY;
        history.high[i] = -INFINITY;
        history.missing[i] = 0;
    }
    const tl_readings_kernels *kernels = TL_SIMD_SELECT(tl_readings_table);
    const float *before = NULL;
    for (size_t k = 0; k < job->frames.count; k++) {
        const float *now = tl_stack_frame(job->stack, job->frames.index[k]).data;
        const size_t next = job->frames.index[tl_size_min(k + 1, job->frames.count - 1)];
        const float *after = tl_stack_frame(job->stack, next).data;
        kernels->extend_history(now, before ? before : now, after, history, first, count);
        before = now;
    }
}

tl_status tl_pixel_history(tl_context *ctx, tl_stack stack, tl_frame_list frames,
                           tl_history *history) {
    const size_t pixels = tl_stack_pixels(stack);
    TL_SCRATCH(ctx, float, room, tl_size_mul(4, pixels));
    *history = (tl_history){room, room + pixels, room + 2 * pixels, room + 3 * pixels};
    return tl_parallel(ctx, tl_size_blocks(pixels, CHUNK), follow_chunk,
                       &(history_job){stack, frames, *history});
}
