#include "nn/fast/patches.h"

#include "nn/fast/reading.h"
#include "nn/fast/shuffles.h"

enum { WIDTH = 4 };

/* A row's last vector runs on into the next row, which is written later. */
static void unfold(const float *fine, size_t pitch, size_t stride, tl_patches patches) {
    for (size_t tap = 0; tap < TL_PATCH; tap++)
        for (size_t y = 0; y < patches.rows; y++) {
            const float *in =
                fine + (y * stride + tap / TL_PATCH_SIDE) * pitch + tap % TL_PATCH_SIDE;
            float *out = patches.data + tap * patches.step + y * patches.cols;
            for (size_t x = 0; x < patches.cols; x += TL_LANES, in += stride * TL_LANES)
                tl_store(out + x, stride == 1
                                      ? tl_load(in)
                                      : tl_every_second(tl_load(in), tl_load(in + TL_LANES), 0));
        }
}

/* Each fine vector gathers from a row of three taps, whose planes are `step` floats apart. */
TL_INLINE void fold_row(float *fine, size_t stride, const float *taps, size_t step, size_t cols) {
    for (size_t x = 0; x < cols; x += TL_LANES, fine += stride * TL_LANES) {
        const tl_mask col = tl_lane_numbers() + (int32_t)x;
        const tl_vector own = tl_load(taps + step + x);
        const tl_vector next =
            tl_select(col + 1 < (int32_t)cols, tl_load(taps + x + 1), tl_splat(0));
        if (stride == 1) {
            const tl_vector last =
                tl_select(col > 0, tl_load(taps + 2 * step + x - 1), tl_splat(0));
            tl_store(fine, tl_load(fine) + (last + own + next));
        } else {
            const tl_vector between = tl_load(taps + 2 * step + x) + next;
            tl_store(fine, tl_load(fine) + tl_interleaved(own, between, 0));
            tl_store(fine + TL_LANES, tl_load(fine + TL_LANES) + tl_interleaved(own, between, 1));
        }
    }
}

static void fold(float *fine, size_t pitch, size_t stride, tl_patches patches) {
    for (size_t y = 0; y < patches.rows; y++)
        for (size_t down = 0; down < TL_PATCH_SIDE; down++)
            fold_row(fine + (y * stride + down) * pitch + 1, stride,
                     patches.data + down * TL_PATCH_SIDE * patches.step + y * patches.cols,
                     patches.step, patches.cols);
}

/* `width` vectors from `at` on. Several at once keep each sum from waiting for its last term. */
TL_INLINE void weigh_at(tl_patches patches, size_t at, const size_t width,
                        const tl_vector weights[TL_PATCH], float bias, float slope, float *coarse) {
    tl_vector sums[WIDTH];
    TL_UNROLL
    for (size_t tap = 0; tap < TL_PATCH; tap++) {
        const float *pixels = patches.data + tap * patches.step + at;
        TL_UNROLL
        for (size_t w = 0; w < width; w++)
            sums[w] = (tap == 0 ? tl_splat(bias) : sums[w]) +
                      weights[tap] * tl_load(pixels + w * TL_LANES);
    }
    TL_UNROLL
    for (size_t w = 0; w < width; w++, at += TL_LANES) {
        tl_fetch_ahead(coarse + at, patches.rows * patches.cols);
        tl_store(coarse + at, slope == 1 ? sums[w] : tl_leaky_relu_vector(sums[w], slope));
    }
}

/* Here and below, the last vector overlaps the one before it. */
static void weigh(const tl_patches *given, const float weights[TL_PATCH], float bias, float slope,
                  float *coarse) {
    const tl_patches patches = *given;
    const size_t count = patches.rows * patches.cols;
    tl_vector factors[TL_PATCH];
    for (size_t tap = 0; tap < TL_PATCH; tap++)
        factors[tap] = tl_splat(weights[tap]);
    size_t at = 0;
    for (; at + WIDTH * TL_LANES <= count; at += WIDTH * TL_LANES)
        weigh_at(patches, at, WIDTH, factors, bias, slope, coarse);
    for (; at < count; at += TL_LANES)
        weigh_at(patches, tl_size_min(at, count - TL_LANES), 1, factors, bias, slope, coarse);
}

/* The sums of so many vectors of patches fit the registers. */
enum { SPREAD_WIDTH = TL_REGISTERS / 16 };
enum { AHEAD = 256 }; /* floats along each channel, to what `spread` prefetches */

TL_INLINE void spread_at(const tl_reading how, tl_patches patches, size_t at, const size_t width,
                         const float *weights, const tl_side *coarse, size_t start) {
    tl_vector sums[TL_PATCH][SPREAD_WIDTH] = {0};
    for (size_t channel = 0; channel < coarse->shape.channels; channel++, weights += TL_PATCH) {
        const tl_reader from = tl_reader_of(how, coarse, channel);
        TL_UNROLL
        for (size_t w = 0; w < width; w++) {
            const size_t place = tl_side_offset(coarse, 0, channel) + start + at + w * TL_LANES;
            tl_read_ahead(from, place + AHEAD);
            const tl_vector pixels = tl_read(from, place);
            TL_UNROLL
            for (size_t tap = 0; tap < TL_PATCH; tap++)
                sums[tap][w] += weights[tap] * pixels;
        }
    }
    TL_UNROLL
    for (size_t i = 0; i < TL_PATCH * width; i++)
        tl_store(patches.data + i / width * patches.step + at + i % width * TL_LANES,
                 sums[i / width][i % width]);
}

TL_INLINE void spread_by(const tl_reading how, tl_patches patches, const float *weights,
                         const tl_side *coarse, size_t start) {
    const size_t count = patches.rows * patches.cols;
    size_t at = 0;
    for (; at + SPREAD_WIDTH * TL_LANES <= count; at += SPREAD_WIDTH * TL_LANES)
        spread_at(how, patches, at, SPREAD_WIDTH, weights, coarse, start);
    for (; at < count; at += TL_LANES)
        spread_at(how, patches, tl_size_min(at, count - TL_LANES), 1, weights, coarse, start);
}

static void spread(tl_patches patches, const float *weights, const tl_side *coarse, size_t start) {
    if (!coarse->norms)
        spread_by(TL_AS_IT_IS, patches, weights, coarse, start);
    else if (!coarse->norm_inputs)
        spread_by(TL_THROUGH_NORM, patches, weights, coarse, start);
    else
        spread_by(TL_BACK_THROUGH_NORM, patches, weights, coarse, start);
}

TL_INLINE void correlate_at(tl_patches patches, size_t at, tl_vector pixels,
                            tl_vector sums[TL_PATCH]) {
    TL_UNROLL
    for (size_t tap = 0; tap < TL_PATCH; tap++)
        sums[tap] += pixels * tl_load(patches.data + tap * patches.step + at);
}

TL_INLINE void correlate_from(tl_reader from, size_t start, tl_patches patches,
                              float totals[TL_PATCH]) {
    const size_t count = patches.rows * patches.cols, last = count - TL_LANES;
    tl_vector sums[TL_PATCH] = {0};
    for (size_t at = 0; at <= last; at += TL_LANES) {
        tl_read_ahead(from, start + at + count);
        correlate_at(patches, at, tl_read(from, start + at), sums);
    }
    correlate_at(patches, last,
                 tl_select(tl_new_lanes(count), tl_read(from, start + last), tl_splat(0)), sums);
    TL_UNROLL
    for (size_t tap = 0; tap < TL_PATCH; tap++)
        totals[tap] += tl_sum_lanes(sums[tap]);
}

static void correlate(const tl_patches *patches, const tl_side *coarse, size_t channel,
                      size_t start, float sums[TL_PATCH]) {
    if (!coarse->norms)
        correlate_from(tl_reader_of(TL_AS_IT_IS, coarse, channel), start, *patches, sums);
    else if (!coarse->norm_inputs)
        correlate_from(tl_reader_of(TL_THROUGH_NORM, coarse, channel), start, *patches, sums);
    else
        correlate_from(tl_reader_of(TL_BACK_THROUGH_NORM, coarse, channel), start, *patches, sums);
}

typedef struct {
    tl_vector weights[TL_PATCH], plain, with_x;
} backward_sums;

/* Only the `fresh` lanes are added to the sums. */
TL_INLINE void backward_at(tl_patches patches, size_t at, tl_mask fresh,
                           const tl_vector weights[TL_PATCH], const float *input,
                           tl_channel_norm norm, float *d_coarse, backward_sums *sums) {
    const tl_vector x = tl_load_once(input + at), centered = x - norm.mean;
    const tl_vector y = tl_select(fresh, tl_batch_norm_vector(x, norm), tl_splat(0));
    tl_vector d_y = tl_splat(0);
    TL_UNROLL
    for (size_t tap = 0; tap < TL_PATCH; tap++) {
        const tl_vector pixels = tl_load_once(patches.data + tap * patches.step + at);
        d_y += weights[tap] * pixels;
        sums->weights[tap] += y * pixels;
    }
    tl_store(d_coarse + at, d_y);
    const tl_vector d_t = tl_select(fresh, tl_gradient_by_t(centered, d_y, norm), tl_splat(0));
    sums->plain += d_t;
    sums->with_x += d_t * centered;
}

static void backward(const tl_patches *given, const float weights[TL_PATCH], const tl_side *coarse,
                     size_t channel, size_t start, float *d_coarse, float d_weights[TL_PATCH],
                     double norm_sums[2]) {
    const tl_patches patches = *given;
    const size_t count = patches.rows * patches.cols, last = count - TL_LANES;
    const float *input = coarse->pixels + start;
    const tl_channel_norm norm = coarse->norms[channel];
    tl_vector factors[TL_PATCH];
    for (size_t tap = 0; tap < TL_PATCH; tap++)
        factors[tap] = tl_splat(weights[tap]);
    backward_sums sums = {0};
    for (size_t at = 0; at <= last; at += TL_LANES) {
        tl_fetch_ahead(input + at, count);
        tl_fetch_ahead(d_coarse + at, count);
        backward_at(patches, at, ~(tl_mask){0}, factors, input, norm, d_coarse, &sums);
    }
    backward_at(patches, last, tl_new_lanes(count), factors, input, norm, d_coarse, &sums);
    TL_UNROLL
    for (size_t tap = 0; tap < TL_PATCH; tap++)
        d_weights[tap] += tl_sum_lanes(sums.weights[tap]);
    norm_sums[0] += tl_sum_lanes(sums.plain);
    norm_sums[1] += tl_sum_lanes(sums.with_x);
}

const tl_patch_kernels TL_SIMD_BUILD(tl_patch_table) = {unfold, fold,      weigh,
                                                        spread, correlate, backward};
