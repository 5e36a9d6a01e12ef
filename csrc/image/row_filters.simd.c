#include "image/row_filters.h"

#include <math.h>

#include "base/size.h"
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

enum { DOWN_WAYS = TL_REGISTERS / 8 };
typedef tl_vector down_sums[TL_ROWS_AT_ONCE][DOWN_WAYS];

/* Adds image rows first .. end-1. Unless `all_reach`, only to the sums that they are in reach of.
 */
TL_INLINE void add_rows(const tl_column_filter *filter, size_t row, size_t col, size_t first,
                        size_t end, bool all_reach, down_sums sums) {
    for (size_t source = first; source < end; source++) {
        tl_vector values[DOWN_WAYS];
        TL_UNROLL
        for (size_t way = 0; way < DOWN_WAYS; way++)
            values[way] =
                tl_load_once(filter->image + source * filter->cols + col + way * TL_LANES);
        TL_UNROLL
        for (size_t k = 0; k < TL_ROWS_AT_ONCE; k++) {
            const size_t tap = source + filter->radius - (row + k);
            if (!all_reach && tap > 2 * filter->radius)
                continue;
            TL_UNROLL
            for (size_t way = 0; way < DOWN_WAYS; way++)
                sums[k][way] += filter->taps[tap] * values[way];
        }
    }
}

static void correlate_down(const tl_column_filter *filter, size_t row, float *to) {
    const size_t radius = filter->radius, cols = filter->cols, width = DOWN_WAYS * TL_LANES;
    const size_t last = row + TL_ROWS_AT_ONCE - 1, first = row - tl_size_min(row, radius);
    const size_t end = tl_size_min(last + radius + 1, filter->rows);
    const size_t shared = tl_size_min(last - tl_size_min(last, radius), end);
    const size_t shared_end = tl_size_max(tl_size_min(row + radius + 1, end), shared);
    for (size_t col = 0; cols >= width && col < cols; col += width) {
        col = tl_size_min(col, cols - width); /* The last block reaches back. */
        down_sums sums = {0};
        add_rows(filter, row, col, first, shared, false, sums);
        add_rows(filter, row, col, shared, shared_end, true, sums);
        add_rows(filter, row, col, shared_end, end, false, sums);
        TL_UNROLL
        for (size_t k = 0; k < TL_ROWS_AT_ONCE * DOWN_WAYS; k++)
            tl_store(to + k / DOWN_WAYS * cols + col + k % DOWN_WAYS * TL_LANES,
                     sums[k / DOWN_WAYS][k % DOWN_WAYS]);
    }
    for (size_t y = row; cols < width && y <= last && y < filter->rows; y++) {
        const size_t top = y - tl_size_min(y, radius);
        correlate(filter->image + top * cols, cols, filter->taps + top + radius - y,
                  tl_size_min(y + radius + 1, filter->rows) - top, to + (y - row) * cols, cols);
    }
}

/* These two choose in one loop and compute in another, so that the compiler can vectorise both. */
static void weigh(const float *values, const float *weights, float *restrict out, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const float value = values[i];
        out[i] = weights[i] > 0 ? value : 0;
    }
    for (size_t i = 0; i < count; i++)
        out[i] *= weights[i];
}

static void normalise(const float *sums, float gain, const float *gains, const float *totals,
                      float *restrict out, size_t count) {
    for (size_t i = 0; i < count; i++)
        out[i] = sums[i] * (gain * gains[i]);
    if (!totals)
        return;
    for (size_t i = 0; i < count; i++)
        out[i] /= totals[i];
    for (size_t i = 0; i < count; i++) {
        const float mean = out[i];
        out[i] = totals[i] > 0 ? mean : 0;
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

const tl_row_kernels TL_SIMD_BUILD(tl_row_table) = {correlate_down, correlate, weigh, normalise,
                                                    median_of_nine};
