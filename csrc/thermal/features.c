#include "thermal/features.h"

#include <math.h>
#include <string.h>

#include "base/statistics.h"
#include "thermal/blur.h"
#include "thermal/whiten.h"

/* Of the typical rise. Lamps are uneven by less than this; holes and surroundings by more. */
static const double LEAST_RISE = 0.25;
static const double RIM_SIGMA = 1.5, RIM_SHARE = 0.02; /* a rim of about 3 pixels */

/* A lone pixel is this far out in the noise (as a normal number), and its squared misfit is this
 * many times that of most of its neighbours: 64 for one bad pixel, 4 in a bad line, 1 at an edge.
 */
static const double SPIKE_Z = 4, SPIKE_RATIO = 3;

static const double NOISINESS_SIGMA = 10;

/* The mean of what is heated, found by leaving out the rest in turn. */
static double typical_rise(const float *rise, const float *part, size_t pixels) {
    double typical = 0;
    for (int round = 0; round < 8; round++) {
        double sum = 0, count = 0;
        for (size_t i = 0; i < pixels; i++)
            if (part[i] > 0 && isfinite(rise[i]) && rise[i] > typical / 2) {
                sum += rise[i];
                count++;
            }
        typical = sum / fmax(count, 1);
    }
    return typical;
}

tl_status tl_keep_heated(tl_context *ctx, tl_matrix32 rise, float *part) {
    const size_t pixels = rise.rows * rise.cols;
    TL_SCRATCH(ctx, float, cold, pixels);
    const tl_matrix32 image = {cold, rise.rows, rise.cols};
    const double least = LEAST_RISE * typical_rise(rise.data, part, pixels);
    for (size_t i = 0; i < pixels; i++)
        cold[i] = rise.data[i] < least;
    TL_TRY(tl_blur(ctx, image, NULL, 1, image));
    for (size_t i = 0; i < pixels; i++)
        cold[i] = cold[i] > 0.5F; /* a dead pixel or line is no hole */
    TL_TRY(tl_blur(ctx, image, NULL, RIM_SIGMA, image));
    for (size_t i = 0; i < pixels; i++)
        part[i] = part[i] > 0 && cold[i] < RIM_SHARE;
    return TL_OK;
}

static void standardize(float *image, const float *part, size_t pixels, float *room) {
    size_t count = 0;
    for (size_t i = 0; i < pixels; i++)
        if (part[i] > 0)
            room[count++] = image[i];
    const tl_moments moments = count > 0 ? tl_moments_of(room, count) : (tl_moments){0, 0};
    /* The mean's share keeps float32's rounding of a flat image from passing for a signal. */
    const double scale = hypot(moments.deviation, 1e-3 * moments.mean);
    for (size_t i = 0; i < pixels; i++)
        image[i] = part[i] > 0 && scale > 0 ? (float)((image[i] - moments.mean) / scale) : 0;
}

typedef struct {
    size_t pixel[8], count;
} neighbours;

static neighbours neighbours_on(const float *mask, size_t rows, size_t cols, size_t pixel) {
    const size_t y = pixel / cols, x = pixel % cols;
    neighbours found = {.count = 0};
    for (size_t v = y - (y > 0); v <= y + 1 && v < rows; v++)
        for (size_t u = x - (x > 0); u <= x + 1 && u < cols; u++)
            if ((v != y || u != x) && mask[v * cols + u] > 0)
                found.pixel[found.count++] = v * cols + u;
    return found;
}

/* The pixel's own value where it has no neighbours. */
static float mean_round(const float *image, const neighbours *near, size_t pixel) {
    float sum = 0;
    for (size_t n = 0; n < near->count; n++)
        sum += image[near->pixel[n]];
    return near->count > 0 ? sum / (float)near->count : image[pixel];
}

/* Each pixel less the mean of its neighbours. */
static tl_status take_misfits(const tl_context *ctx, tl_stack features, const float *part,
                              float *misfits) {
    const size_t pixels = tl_stack_pixels(features);
    for (size_t i = 0; i < pixels; i++) {
        const neighbours near = neighbours_on(part, features.rows, features.cols, i);
        for (size_t k = 0; k < features.frames; k++) {
            const float *image = features.data + k * pixels;
            misfits[k * pixels + i] = part[i] * (image[i] - mean_round(image, &near, i));
        }
        TL_TRY(tl_poll(ctx));
    }
    return TL_OK;
}

static bool stands_alone(const float *squares, const neighbours *near, size_t pixel) {
    size_t quieter = 0;
    for (size_t n = 0; n < near->count; n++)
        quieter += SPIKE_RATIO * squares[near->pixel[n]] < squares[pixel];
    return 2 * quieter > near->count;
}

/* Judged on all images together: a pixel that blinks can hide in the texture of each. */
static tl_status find_steady(tl_context *ctx, tl_stack features, const float *part, float *steady,
                             float *squares) {
    const size_t rows = features.rows, cols = features.cols, pixels = rows * cols;
    TL_SCRATCH(ctx, float, misfits, features.frames *pixels);
    TL_SCRATCH(ctx, float, channels, features.frames *pixels);
    tl_whitened white = {{channels, features.frames, rows, cols}, squares, 0};
    const double limit = tl_chi_squared_at(features.frames, SPIKE_Z);
    TL_TRY(take_misfits(ctx, features, part, misfits));
    memcpy(steady, part, pixels * sizeof(float));
    for (int round = 0; round < 3; round++) {
        TL_TRY(tl_whiten(ctx, (tl_stack){misfits, features.frames, rows, cols}, steady, &white));
        for (size_t i = 0; i < pixels; i++)
            steady[i] = part[i] > 0 && squares[i] <= limit;
    }
    for (size_t i = 0; i < pixels; i++)
        if (steady[i] < part[i]) {
            const neighbours near = neighbours_on(part, rows, cols, i);
            steady[i] = !stands_alone(squares, &near, i);
        }
    return TL_OK;
}

static void repair_spikes(tl_stack features, const float *part, const float *steady) {
    const size_t pixels = tl_stack_pixels(features);
    for (size_t i = 0; i < pixels; i++)
        if (steady[i] < part[i]) {
            const neighbours near = neighbours_on(steady, features.rows, features.cols, i);
            for (size_t k = 0; k < features.frames; k++)
                features.data[k * pixels + i] = mean_round(features.data + k * pixels, &near, i);
        }
}

/* From the squared misfits, in place. Pixel noise tells of the noise at every scale, and defects,
 * being smooth, add little to it. */
static tl_status find_noisiness(tl_context *ctx, tl_stack features, const float *steady,
                                float *squares) {
    const size_t pixels = tl_stack_pixels(features);
    const tl_matrix32 image = {squares, features.rows, features.cols};
    const float limit = (float)tl_chi_squared_at(features.frames, SPIKE_Z);
    double typical;
    for (size_t i = 0; i < pixels; i++)
        squares[i] = squares[i] < limit ? squares[i] : limit;
    TL_TRY(tl_blur(ctx, image, steady, NOISINESS_SIGMA, image));
    TL_TRY(tl_sample_quantile(ctx, squares, steady, pixels, 0.5, &typical));
    typical = fmax(typical, 1); /* less is below the floor of the noise */
    for (size_t i = 0; i < pixels; i++)
        squares[i] = squares[i] > typical ? sqrtf(squares[i] / (float)typical) : 1;
    return TL_OK;
}

static tl_status standardize_each(tl_context *ctx, tl_stack features, const float *part) {
    TL_SCRATCH(ctx, float, room, tl_stack_pixels(features));
    for (size_t k = 0; k < features.frames; k++) {
        standardize(tl_stack_frame(features, k).data, part, tl_stack_pixels(features), room);
        TL_TRY(tl_poll(ctx));
    }
    return TL_OK;
}

tl_status tl_clean_features(tl_context *ctx, tl_stack features, float *part, float *noisiness) {
    const size_t pixels = tl_stack_pixels(features);
    for (size_t k = 0; k < features.frames; k++)
        for (size_t i = 0; i < pixels; i++)
            part[i] = part[i] > 0 && isfinite(features.data[k * pixels + i]);
    TL_TRY(standardize_each(ctx, features, part));
    TL_SCRATCH(ctx, float, steady, pixels);
    TL_TRY(find_steady(ctx, features, part, steady, noisiness));
    repair_spikes(features, part, steady);
    TL_TRY(find_noisiness(ctx, features, steady, noisiness));
    return standardize_each(ctx, features, part); /* a wild pixel may have set the scale */
}
