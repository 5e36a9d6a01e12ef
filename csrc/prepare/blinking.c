/* A pixel blinks if, in some step between two frames, it moves apart from its neighbours
 *  - by far more than noise does,
 *  - by more than they move themselves, which texture under a flash does not,
 *  - together with one of them at most, which a defect of 2 x 2 pixels does not,
 *  - and all at once, which no warming does. */
#include "prepare/blinking.h"

#include <string.h>

#include "base/size.h"
#include "base/statistics.h"
#include "image/regions.h"

enum { NOISE_SAMPLES = 509, FEWEST_NEIGHBOURS = 3, RUN = 64 };
static const float NOISE_LIMIT = 6, QUANTUM_LIMIT = 3, SPREAD_LIMIT = 2, GRADUAL_SHARE = 0.25F;

typedef struct {
    const tl_reel *reel;
    tl_frame_list frames;
    float *samples;    /* [TL_SAMPLED_STEPS] of noise_limit */
    float least_limit; /* repeated frames and coarse values show no noise of their own */
    bool *found;       /* [threads, rows, cols] */
} blink_job;

typedef struct {
    const float *from, *to;
} frame_pair;

static frame_pair pair_at(const blink_job *job, size_t step) {
    return (frame_pair){tl_reel_at(job->reel, job->frames, step),
                        tl_reel_at(job->reel, job->frames, step + 1)};
}

static inline float move_of(frame_pair pair, size_t pixel) {
    return pair.to[pixel] - pair.from[pixel];
}

/* How differently a pixel and the next one move. */
static inline float parting(frame_pair pair, size_t pixel) {
    return fabsf(move_of(pair, pixel) - move_of(pair, pixel + 1));
}

/* A parting that the noise of this step cannot reach. */
static float noise_limit(const blink_job *job, size_t step) {
    const size_t pairs = tl_reel_pixels(job->reel) - 1, count = tl_size_min(NOISE_SAMPLES, pairs);
    float samples[NOISE_SAMPLES];
    for (size_t k = 0; k < count; k++)
        samples[k] = parting(pair_at(job, step), k * pairs / count);
    const size_t finite = tl_keep_finite(samples, count, samples);
    /* The median of |a - b| is 0.95 deviations of normal a and b. */
    return finite ? NOISE_LIMIT * (float)tl_quantile(samples, finite, 0.5) / 0.95F : 0;
}

static void sample_noise(void *argument, tl_stop stop) {
    const blink_job *job = argument;
    job->samples[stop.number] = noise_limit(job, stop.place - (stop.place > 0));
}

/* The neighbours' moves without the most extreme at either end, and the pixel's own beside them. */
typedef struct {
    float low, middle, high, own;
} local_moves;

static local_moves moves_round(const blink_job *job, size_t step, size_t pixel) {
    const tl_touching near = tl_pixels_touching(pixel, job->reel->rows, job->reel->cols);
    const frame_pair pair = pair_at(job, step);
    float sorted[8];
    size_t count = 0;
    for (size_t k = 0; k < near.count; k++) {
        const float move = move_of(pair, near.pixel[k]);
        if (!tl_is_reading(move))
            continue;
        size_t place = count++;
        for (; place > 0 && sorted[place - 1] > move; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = move;
    }
    if (count < FEWEST_NEIGHBOURS || !tl_is_reading(move_of(pair, pixel)))
        return (local_moves){0};
    return (local_moves){sorted[1], sorted[count / 2], sorted[count - 2], move_of(pair, pixel)};
}

static bool goes_same_way(local_moves other, local_moves jump) {
    return (other.own - other.middle) / (jump.own - jump.middle) > GRADUAL_SHARE;
}

static bool jumps(const blink_job *job, size_t step, size_t pixel, float limit) {
    const local_moves now = moves_round(job, step, pixel), none = {0};
    const float excess = fmaxf(now.own - now.high, now.low - now.own);
    const float allowed = limit + SPREAD_LIMIT * (now.high - now.low);
    if (excess <= allowed + fabsf(now.middle))
        return false;
    const local_moves before = step > 0 ? moves_round(job, step - 1, pixel) : none;
    const local_moves after =
        step + 2 < job->frames.count ? moves_round(job, step + 1, pixel) : none;
    /* Saturated neighbours stand still at first, and show their move only in the next step. */
    return excess > allowed + fabsf(after.middle) && !goes_same_way(before, now) &&
           !goes_same_way(after, now);
}

static bool any_parting(frame_pair pair, size_t first, size_t end, float limit) {
    int any = 0;
    for (size_t i = first; i < end; i++)
        any |= parting(pair, i) > limit;
    return any;
}

static void search_step(void *argument, tl_stop stop) {
    const blink_job *job = argument;
    const size_t step = stop.place;
    if (step + 1 == job->frames.count)
        return;
    const size_t pixels = tl_reel_pixels(job->reel);
    const frame_pair pair = pair_at(job, step);
    const float limit = fmaxf(noise_limit(job, step), job->least_limit);
    bool *found = job->found + stop.worker * pixels;
    for (size_t first = 0; first + 1 < pixels; first += RUN) {
        const size_t end = tl_size_min(first + RUN, pixels - 1);
        if (!any_parting(pair, first, end, limit))
            continue;
        for (size_t i = first; i < end; i++)
            if (parting(pair, i) > limit) {
                found[i] = found[i] || jumps(job, step, i, limit);
                found[i + 1] = found[i + 1] || jumps(job, step, i + 1, limit);
            }
    }
}

tl_status tl_find_blinking(tl_context *ctx, const tl_reel *reel, tl_frame_list frames,
                           float quantum, bool *blinking) {
    const size_t pixels = tl_reel_pixels(reel);
    memset(blinking, 0, pixels * sizeof *blinking);
    if (frames.count < 3)
        return TL_OK;
    const size_t flags = tl_size_mul(ctx->threads, pixels);
    TL_SCRATCH(ctx, bool, found, flags);
    memset(found, 0, flags * sizeof *found);
    float samples[TL_SAMPLED_STEPS];
    blink_job job = {.reel = reel, .frames = frames, .samples = samples, .found = found};
    const tl_pass sampling = {reel, frames, .margin = 1, .stops = TL_SAMPLED_STEPS};
    TL_TRY(tl_visit_frames(ctx, sampling, sample_noise, &job));
    job.least_limit =
        fmaxf((float)tl_quantile(samples, tl_pass_stops(sampling), 0.5), QUANTUM_LIMIT * quantum);
    TL_TRY(tl_visit_frames(ctx, (tl_pass){reel, frames, .margin = 2}, search_step, &job));
    for (size_t worker = 0; worker < ctx->threads; worker++)
        for (size_t i = 0; i < pixels; i++)
            blinking[i] |= found[worker * pixels + i];
    return TL_OK;
}
