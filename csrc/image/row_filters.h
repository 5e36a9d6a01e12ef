/* The inner loops of blurring, convolution, shifting and the smallest median filter. */
#pragma once

#include "base/simd.h"

enum { TL_ROWS_AT_ONCE = 4 };

/* A filter down the columns of an image, beyond whose top and bottom lie zeros. */
typedef struct {
    const float *image; /* [rows, cols] */
    size_t rows, cols;
    const float *taps; /* [2 radius + 1] */
    size_t radius;
} tl_column_filter;

typedef struct {
    void (*correlate_down)(const tl_column_filter *filter, size_t row, float *to);
    void (*correlate)(const float *from, size_t stride, const float *taps, size_t tap_count,
                      float *to, size_t count);
    /* out = values x weights, and 0 where the weight is not positive. */
    void (*weigh)(const float *values, const float *weights, float *out, size_t count);
    /* out = sums x gain x gains. With totals it is divided by them, or 0 where they are not
     * positive. */
    void (*normalise)(const float *sums, float gain, const float *gains, const float *totals,
                      float *out, size_t count);
    void (*median_of_nine)(const float *lines, size_t stride, float *out, size_t count);
} tl_row_kernels;

TL_SIMD_DECLARE(tl_row_kernels, tl_row_table);

/* to[i] = the sum over k < tap_count of taps[k] from[i + k stride], for i < count.
 * The two must not overlap. */
static inline void tl_correlate(const float *from, size_t stride, const float *taps,
                                size_t tap_count, float *to, size_t count) {
    TL_SIMD_SELECT(tl_row_table)->correlate(from, stride, taps, tap_count, to, count);
}

/* The filtered rows from `row` on. Each value that is read serves them all, so this is quicker than
 * tl_correlate on each. to: [TL_ROWS_AT_ONCE, cols]. */
static inline void tl_correlate_down(const tl_column_filter *filter, size_t row, float *to) {
    TL_SIMD_SELECT(tl_row_table)->correlate_down(filter, row, to);
}

/* How many values may be read past the last square. */
enum { TL_MEDIAN_SLACK = 16 };

/* out[x] = the median of the 3 x 3 values from lines[x] on, less any NaN, for x < count.
 * lines: [3, stride], with stride >= count + 2 + TL_MEDIAN_SLACK. */
static inline void tl_median_of_nine(const float *lines, size_t stride, float *out, size_t count) {
    TL_SIMD_SELECT(tl_row_table)->median_of_nine(lines, stride, out, count);
}
