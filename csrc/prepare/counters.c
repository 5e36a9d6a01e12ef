/* Cameras write their data over pixels at the rim of the frame. Such a pixel does not follow the
 * scene: in most steps from one frame to the next it moves by far more than the pixels further in
 * do, or by just as much as in the step before, which noise does not allow. */
#include "prepare/counters.h"

#include <string.h>

#include "base/size.h"

enum { RIM = 3, WITNESSES = 3, FEWEST_STEPS = 8 };
static const float WILD_RATIO = 5, SAME_WITHIN = 1e-3F, ODD_SHARE = 0.75F;

/* The pixels at one end of a row or a column, from the rim inward. */
typedef struct {
    size_t pixel[RIM + WITNESSES];
} line_end;

typedef struct {
    const tl_reel *reel;
    tl_frame_list frames;
    float quantum;
    line_end *ends;
    size_t count; /* of ends */
    bool *odd;    /* [TL_SAMPLED_STEPS, count, RIM] */
} counter_job;

/* The frames before a step and after it, and the one before those; NULL if there is none. */
typedef struct {
    const float *earlier, *from, *to;
} step_frames;

static float move_of(step_frames step, size_t pixel) {
    return step.to[pixel] - step.from[pixel];
}

static bool repeats_move(step_frames step, size_t pixel) {
    const float move = move_of(step, pixel);
    return step.earlier &&
           fabsf(move - (step.from[pixel] - step.earlier[pixel])) < SAME_WITHIN * fabsf(move);
}

/* odd: [RIM]. */
static void judge_end(step_frames step, const line_end *end, float quantum, bool *odd) {
    float scene = quantum;
    bool seen = false, scene_repeats = false;
    for (const size_t *witness = end->pixel + RIM; witness < end->pixel + RIM + WITNESSES;
         witness++) {
        seen = seen || tl_is_reading(move_of(step, *witness));
        scene = fmaxf(scene, fabsf(move_of(step, *witness)));
        scene_repeats = scene_repeats || repeats_move(step, *witness);
    }
    for (size_t depth = 0; depth < RIM; depth++) {
        const size_t pixel = end->pixel[depth];
        const bool wild = seen && scene > 0 && fabsf(move_of(step, pixel)) > WILD_RATIO * scene;
        odd[depth] = wild || (repeats_move(step, pixel) && !scene_repeats);
    }
}

static void judge_step(void *argument, tl_stop stop) {
    const counter_job *job = argument;
    const size_t from = tl_size_min(stop.place, job->frames.count - 2);
    const step_frames step = {from > 0 ? tl_reel_at(job->reel, job->frames, from - 1) : NULL,
                              tl_reel_at(job->reel, job->frames, from),
                              tl_reel_at(job->reel, job->frames, from + 1)};
    for (size_t end = 0; end < job->count; end++)
        judge_end(step, &job->ends[end], job->quantum,
                  job->odd + (stop.number * job->count + end) * RIM);
}

/* Lists both ends of one row or column, which has `length` pixels from `start`. */
static void add_line(counter_job *job, size_t start, size_t stride, size_t length) {
    for (int end = 0; end < 2 && length >= 2 * (RIM + WITNESSES); end++, job->count++)
        for (size_t depth = 0; depth < RIM + WITNESSES; depth++)
            job->ends[job->count].pixel[depth] =
                start + stride * (end ? length - 1 - depth : depth);
}

static bool is_mostly_odd(const counter_job *job, size_t steps, size_t end, size_t depth) {
    size_t odd = 0;
    for (size_t step = 0; step < steps; step++)
        odd += job->odd[(step * job->count + end) * RIM + depth];
    return (float)odd >= ODD_SHARE * (float)steps;
}

tl_status tl_find_counters(tl_context *ctx, const tl_reel *reel, tl_frame_list frames,
                           float quantum, bool *counters) {
    memset(counters, 0, tl_reel_pixels(reel) * sizeof *counters);
    if (frames.count <= FEWEST_STEPS)
        return TL_OK;
    TL_SCRATCH(ctx, line_end, ends, 2 * (reel->rows + reel->cols));
    counter_job job = {.reel = reel, .frames = frames, .quantum = quantum, .ends = ends};
    for (size_t x = 0; x < reel->cols; x++)
        add_line(&job, x, reel->cols, reel->rows);
    for (size_t y = 0; y < reel->rows; y++)
        add_line(&job, y * reel->cols, 1, reel->cols);
    const tl_pass pass = {reel, frames, .margin = 2, .stops = TL_SAMPLED_STEPS};
    TL_SCRATCH(ctx, bool, odd, tl_size_mul(tl_pass_stops(pass) * RIM, job.count));
    job.odd = odd;
    TL_TRY(tl_visit_frames(ctx, pass, judge_step, &job));
    for (size_t end = 0; end < job.count; end++)
        for (size_t depth = 0; depth < RIM && is_mostly_odd(&job, tl_pass_stops(pass), end, depth);
             depth++)
            counters[ends[end].pixel[depth]] = true;
    return TL_OK;
}
