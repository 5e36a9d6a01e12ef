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
static void weigh(tl_patches patches, const float weights[TL_PATCH], float bias, float slope,
                  float *coarse) {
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
        tl_fetch_ahead(from.pixels + start + at, count);
        if (from.how == TL_BACK_THROUGH_NORM)
            tl_fetch_ahead(from.norm_input + start + at, count);
        correlate_at(patches, at, tl_read(from, start + at), sums);
    }
    correlate_at(patches, last,
                 tl_select(tl_new_lanes(count), tl_read(from, start + last), tl_splat(0)), sums);
    TL_UNROLL
    for (size_t tap = 0; tap < TL_PATCH; tap++)
        totals[tap] += tl_sum_lanes(sums[tap]);
}

static void correlate(tl_patches patches, tl_side coarse, size_t start, float sums[TL_PATCH]) {
    if (!coarse.norms)
        correlate_from(tl_reader_of(TL_AS_IT_IS, &coarse, 0), start, patches, sums);
    else if (!coarse.norm_inputs)
        correlate_from(tl_reader_of(TL_THROUGH_NORM, &coarse, 0), start, patches, sums);
    else
        correlate_from(tl_reader_of(TL_BACK_THROUGH_NORM, &coarse, 0), start, patches, sums);
}

const tl_patch_kernels TL_SIMD_BUILD(tl_patch_table) = {unfold, weigh, correlate};
