/* The inner loops of blurring, convolution, shifting and the smallest median filter. */
#pragma once

#include "base/simd.h"

typedef struct {
    void (*correlate)(const float *from, size_t stride, const float *taps, size_t tap_count,
                      float *to, size_t count);
    void (*median_of_nine)(const float *lines, size_t stride, float *out, size_t count);
} tl_row_kernels;

TL_SIMD_DECLARE(tl_row_kernels, tl_row_table);

/* to[i] = the sum over k < tap_count of taps[k] from[i + k stride], for i < count.
 * The two must not overlap. */
static inline void tl_correlate(const float *from, size_t stride, const float *taps,
                                size_t tap_count, float *to, size_t count) {
    TL_SIMD_SELECT(tl_row_table)->correlate(from, stride, taps, tap_count, to, count);
}

/* How many values may be read past the last square. */
enum { TL_MEDIAN_SLACK = 16 };

/* out[x] = the median of the 3 x 3 values from lines[x] on, less any NaN, for x < count.
 * lines: [3, stride], with stride >= count + 2 + TL_MEDIAN_SLACK. */
static inline void tl_median_of_nine(const float *lines, size_t stride, float *out, size_t count) {
    TL_SIMD_SELECT(tl_row_table)->median_of_nine(lines, stride, out, count);
}
