/* Rounded values change by whole multiples of one step. Changes in time are looked at, and not the
 * values, so that a fixed pattern which was subtracted after the rounding does not hide it. */
#include "prepare/quantum.h"

#include <float.h>

#include "base/size.h"
#include "base/statistics.h"

enum {
    SAMPLES = 32768,
    STRAYS = 8,   /* changes that may be smaller than the step, as those of a repaired pixel are */
    MULTIPLES = 8 /* that are checked; the error of the step grows with them */
};
static const double TOLERANCE = 0.15, LEAST_SHARE = 0.9;
static const double GOLDEN = 0.6180339887498949;

typedef struct {
    const tl_reel *reel;
    size_t each;              /* samples at each stop */
    float *changes, *largest; /* [stops, each]: 0 for no change; of the values on both sides */
} sample_job;

static void sample_step(void *argument, tl_stop stop) {
    const sample_job *job = argument;
    const tl_frame_list frames = tl_every_frame(job->reel);
    const size_t pixels = tl_reel_pixels(job->reel);
    const float *from = tl_reel_at(job->reel, frames, stop.place - (stop.place > 0));
    const float *to = tl_reel_at(job->reel, frames, stop.place);
    for (size_t k = stop.number * job->each; k < (stop.number + 1) * job->each; k++) {
        const size_t at = job->each == pixels
                              ? k % pixels
                              : (size_t)(fmod((double)k * GOLDEN, 1) * (double)pixels);
        const bool both = tl_is_reading(from[at]) && tl_is_reading(to[at]);
        job->changes[k] = both ? fabsf(to[at] - from[at]) : 0;
        job->largest[k] = fmaxf(fabsf(from[at]), fabsf(to[at]));
    }
}

/* The sizes of the changes that are not 0. changes, largest: [SAMPLES]. */
static tl_status sample_changes(tl_context *ctx, const tl_reel *reel, float *changes,
                                float *largest, size_t *count) {
    const size_t pixels = tl_reel_pixels(reel);
    const tl_pass pass = {reel, tl_every_frame(reel), .margin = 1,
                          .stops = tl_size_max(TL_SAMPLED_STEPS, SAMPLES / pixels)};
    const size_t each = tl_size_min(SAMPLES / tl_pass_stops(pass), pixels);
    TL_TRY(tl_visit_frames(ctx, pass, sample_step, &(sample_job){reel, each, changes, largest}));
    *count = 0;
    for (size_t k = 0; k < tl_pass_stops(pass) * each; k++)
        if (changes[k] > 0) {
            largest[*count] = largest[k];
            changes[(*count)++] = changes[k];
        }
    return TL_OK;
}

/* Values in float32 lie a little off their steps, so a small change is only a first guess. */
static double mean_near(const float *changes, size_t count, double guess) {
    double sum = guess, near = 1;
    for (size_t k = 0; k < count; k++)
        if (fabs(changes[k] - guess) < guess / 3) {
            sum += changes[k];
            near++;
        }
    return sum / near;
}

tl_status tl_find_quantum(tl_context *ctx, const tl_reel *reel, double *quantum) {
    TL_SCRATCH(ctx, float, changes, SAMPLES);
    TL_SCRATCH(ctx, float, sizes, SAMPLES);
    size_t count;
    TL_TRY(sample_changes(ctx, reel, changes, sizes, &count));
    *quantum = 0;
    if (count <= 2 * STRAYS)
        return TL_OK;
    const double step = mean_near(
        changes, count, tl_quantile(changes, count, (double)STRAYS / (double)(count - 1)));
    double small = 0, whole = 0, sum = 0, multiples = 0;
    for (size_t k = 0; k < count; k++) {
        const double ratio = changes[k] / step, nearest = round(ratio);
        const bool fits = nearest > 0 && fabs(ratio - nearest) < TOLERANCE;
        small += nearest <= MULTIPLES;
        if (nearest <= MULTIPLES && fits) {
            whole++;
            sum += changes[k];
            multiples += nearest;
        }
    }
    const double precision = FLT_EPSILON * tl_quantile(sizes, count, 0.5);
    if (whole > 2 * STRAYS && whole >= LEAST_SHARE * small && step > 2 * precision)
        *quantum = sum / multiples;
    return TL_OK;
}
