#include "image/row_filters.h"

#include <math.h>

#include "base/vector.h"

enum { WAYS = 8 }; /* independent sums, to hide the latency of each addition */

TL_INLINE void correlate_vectors(const float *from, size_t stride, const float *taps,
                                 size_t tap_count, float *to, size_t ways) {
    tl_vector sums[WAYS] = {0};
    for (size_t k = 0; k < tap_count; k++) {
        TL_UNROLL
        for (size_t way = 0; way < ways; way++)
            sums[way] += taps[k] * tl_load(from + k * stride + way * TL_LANES);
    }
    TL_UNROLL
    for (size_t way = 0; way < ways; way++)
        tl_store(to + way * TL_LANES, sums[way]);
}

/* Goes on from item `i` in blocks of `ways` vectors while over half a block is left, and returns
 * where it stopped. The last block may reach back over items that are done, which is quicker than
 * narrower ones. */
TL_INLINE size_t correlate_blocks(const float *from, size_t stride, const float *taps,
                                  size_t tap_count, float *to, size_t count, size_t i,
                                  size_t ways) {
    const size_t width = ways * TL_LANES;
    for (; count >= width && i + ways / 2 * TL_LANES < count; i += width) {
        i = i + width > count ? count - width : i;
        correlate_vectors(from + i, stride, taps, tap_count, to + i, ways);
    }
    return i;
}

static void correlate(const float *from, size_t stride, const float *taps, size_t tap_count,
                      float *to, size_t count) {
    size_t i = correlate_blocks(from, stride, taps, tap_count, to, count, 0, WAYS);
    i = correlate_blocks(from, stride, taps, tap_count, to, count, i, WAYS / 2);
    i = correlate_blocks(from, stride, taps, tap_count, to, count, i, 2);
    i = correlate_blocks(from, stride, taps, tap_count, to, count, i, 1);
    for (; i < count; i++) {
        float sum = 0;
        for (size_t k = 0; k < tap_count; k++)
            sum += taps[k] * from[i + k * stride];
        to[i] = sum;
    }
}

/* Each lane sorts one square, with NaN as the greatest value. It is an insertion sort without
 * branches, which keeps only the half that can hold the median. */
TL_INLINE tl_vector median_at(const float *lines, size_t stride) {
    enum { SIDE = 3, SQUARE = SIDE * SIDE, KEPT = SQUARE / 2 + 1 };
    tl_vector least[KEPT];
    tl_mask known = {0};
    TL_UNROLL
    for (size_t k = 0; k < SQUARE; k++) {
        tl_vector x = tl_load(lines + k / SIDE * stride + k % SIDE);
        known -= x <= INFINITY;
        x = tl_min(x, tl_splat(INFINITY));
        TL_UNROLL
        for (size_t place = 0; place < KEPT; place++) {
            const tl_vector held = place < k ? least[place] : tl_splat(INFINITY);
            least[place] = tl_min(x, held);
            x = tl_max(held, x);
        }
    }
    tl_vector lower = tl_splat(NAN), upper = lower;
    TL_UNROLL
    for (int place = 0; place < KEPT; place++) {
        lower = tl_select(known > 2 * place, least[place], lower);
        upper = tl_select(known >= 2 * place, least[place], upper);
    }
    return tl_select(lower == upper, upper, lower / 2 + upper / 2);
}

static void median_of_nine(const float *lines, size_t stride, float *out, size_t count) {
    for (size_t x = 0; x < count; x += TL_LANES) {
        const tl_vector medians = median_at(lines + x, stride);
        if (count - x >= TL_LANES)
            tl_store(out + x, medians);
        else
            memcpy(out + x, &medians, (count - x) * sizeof *out);
    }
}

const tl_row_kernels TL_SIMD_BUILD(tl_row_table) = {correlate, median_of_nine};
