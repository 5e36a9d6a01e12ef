#include "prepare/faults.h"

#include "base/size.h"
#include "base/statistics.h"
#include "image/regions.h"
#include "prepare/blinking.h"
#include "prepare/counters.h"

enum {
    WIDEST_CLUSTER = 3, /* a still area that is wider in both directions is part of the scene */
    ENOUGH_FRAMES = 16, /* with fewer, noise alone makes some pixels look quiet */
    SAMPLES = 4093
};
static const float DEAD_RATIO = 5, OFFSET_RATIO = 10;

typedef struct {
    tl_history history;
    size_t rows, cols, frames;
    float usual_range, quantum;
} sensor;

static float range_of(const sensor *s, size_t pixel) {
    return s->history.high[pixel] - s->history.low[pixel];
}

static float finest_step_of(const sensor *s, size_t pixel) {
    return range_of(s, pixel) == 0 ? 0 : s->history.finest_step[pixel];
}

static float sampled_median(const sensor *s, float (*figure)(const sensor *, size_t)) {
    const size_t pixels = s->rows * s->cols, count = tl_size_min(SAMPLES, pixels);
    float samples[SAMPLES];
    for (size_t k = 0; k < count; k++)
        samples[k] = figure(s, k * pixels / count);
    const size_t finite = tl_keep_finite(samples, count, samples);
    return finite ? (float)tl_quantile(samples, finite, 0.5) : 0;
}

/* Whether the pixel is in a short run of quiet ones along a row or a column, which starts at
 * `start`. A run that reaches the border may be the scene beside the part, unless it is 1 long. */
static bool in_short_run(const sensor *s, size_t start, size_t stride, size_t length,
                         size_t position, float lively) {
    size_t first = position, end = position + 1;
    while (end - first <= WIDEST_CLUSTER && first > 0 &&
           range_of(s, start + (first - 1) * stride) < lively)
        first--;
    while (end - first <= WIDEST_CLUSTER && end < length &&
           range_of(s, start + end * stride) < lively)
        end++;
    return end - first < length &&
           end - first <= (first == 0 || end == length ? 1 : WIDEST_CLUSTER);
}

static bool is_dead(const sensor *s, size_t x, size_t y) {
    const float range = range_of(s, y * s->cols + x);
    if (range < 0 || (range > 0 && s->frames < ENOUGH_FRAMES))
        return false;
    const float lively = DEAD_RATIO * fmaxf(range, s->quantum);
    if (lively >= s->usual_range)
        return false;
    return in_short_run(s, y * s->cols, 1, s->cols, x, lively) ||
           in_short_run(s, x, s->cols, s->rows, y, lively);
}

/* Whether all its values lie far outside all those of its neighbours. */
static bool is_offset(const sensor *s, size_t x, size_t y) {
    const float *low = s->history.low, *high = s->history.high;
    const size_t pixel = y * s->cols + x, beside = x ? pixel - 1 : pixel + (s->cols > 1);
    if (range_of(s, pixel) < 0 || (low[pixel] <= high[beside] && high[pixel] >= low[beside]))
        return false;
    const tl_touching near = tl_pixels_touching(pixel, s->rows, s->cols);
    float lowest = INFINITY, highest = -INFINITY, highest_low = -INFINITY;
    for (const size_t *i = near.pixel; i < near.pixel + near.count; i++) {
        if (range_of(s, *i) < 0)
            return false;
        lowest = fminf(lowest, low[*i]);
        highest = fmaxf(highest, high[*i]);
        highest_low = fmaxf(highest_low, low[*i]);
    }
    const float gap = fmaxf(low[pixel] - highest, lowest - high[pixel]);
    return near.count >= 3 && s->frames >= ENOUGH_FRAMES &&
           gap > highest - lowest + OFFSET_RATIO * (highest_low - lowest);
}

static tl_pixel_fault judge(const sensor *s, const bool *blinking, size_t x, size_t y) {
    const size_t pixel = y * s->cols + x;
    if (is_dead(s, x, y))
        return TL_PIXEL_DEAD;
    if (blinking[pixel])
        return TL_PIXEL_BLINKING;
    if (is_offset(s, x, y))
        return TL_PIXEL_OFFSET;
    return s->history.missing[pixel] > 0 ? TL_PIXEL_MISSING : TL_PIXEL_GOOD;
}

tl_status tl_find_faults(tl_context *ctx, const tl_reel *reel, tl_frame_list frames,
                         tl_pixel_fault *faults) {
    sensor s = {.rows = reel->rows, .cols = reel->cols, .frames = frames.count};
    TL_TRY(tl_pixel_history(ctx, reel, frames, &s.history));
    s.usual_range = sampled_median(&s, range_of);
    s.quantum = sampled_median(&s, finest_step_of);
    TL_SCRATCH(ctx, bool, blinking, tl_reel_pixels(reel));
    TL_TRY(tl_find_blinking(ctx, reel, frames, s.quantum, blinking));
    TL_SCRATCH(ctx, bool, counters, tl_reel_pixels(reel));
    TL_TRY(tl_find_counters(ctx, reel, frames, s.quantum, counters));
    for (size_t y = 0; y < s.rows; y++) {
        for (size_t x = 0, i = y * s.cols; x < s.cols; x++, i++)
            faults[i] = counters[i] ? TL_PIXEL_COUNTER : judge(&s, blinking, x, y);
        TL_TRY(tl_poll(ctx));
    }
    return TL_OK;
}
