/* A matrix whose rows and columns are shifted and scaled as it is read, so that a centred or
 * normalised copy of it is never needed. The arithmetic is in float64. */
#pragma once

#include "base/array.h"
#include "base/context.h"
#include "base/statistics.h"
#include "base/tensor.h"

/* Item (r, c) is
 *     ((values[r][c] - row_offset[r]) row_scale[r] - col_offset[c]) col_scale[c] - row_mean[r],
 * where a step whose vector is NULL is left out. The rows of `appended` follow those of `values`,
 * so that two matrices can be read as one without being joined. */
typedef struct {
    tl_tensor values; /* [rows, cols], of any type and strides */
    const double *row_offset, *row_scale, *col_offset, *col_scale, *row_mean;
    tl_tensor appended; /* [more rows, cols], of the same type; all zeros if there are none */
} tl_scaled;

static inline size_t tl_scaled_rows(const tl_scaled *x) {
    return x->values.shape.extent[0] + x->appended.shape.extent[0];
}

static inline size_t tl_scaled_cols(const tl_scaled *x) {
    return x->values.shape.extent[1];
}

/* `count` items of one row, from column `first` on. Vectorised, and safe in tasks. */
void tl_scaled_read(const tl_scaled *x, size_t row, size_t first, size_t count, double *out);

/* The same times `gain`, rounded to float32 only at the end. */
void tl_scaled_read_narrow(const tl_scaled *x, size_t row, size_t first, size_t count, double gain,
                           float *out);

/* One row's mean and deviation. A constant row's are exact. Safe in tasks. */
tl_moments tl_scaled_row_moments(const tl_scaled *x, size_t row);

/* Every item. out: as many items in any shape, of any type and strides; or the values themselves.
 */
tl_status tl_scaled_copy(tl_context *ctx, const tl_scaled *x, tl_tensor out);

/* means: [rows]. */
tl_status tl_scaled_row_means(tl_context *ctx, const tl_scaled *x, double *means);

/* means: [cols]; deviations: [cols], or NULL. A constant column's are exact. */
tl_status tl_scaled_col_moments(tl_context *ctx, const tl_scaled *x, double *means,
                                double *deviations);

/* out = weights x': each row's dot product with each row of the weights.
 * weights: [k, cols]; out: [k, rows]. */
tl_status tl_scaled_project(tl_context *ctx, tl_matrix32 weights, const tl_scaled *x,
                            tl_matrix out);

/* out = weights x: weighted sums of the rows, in one pass.
 * weights: [k, rows]; out: [k, cols], of any type and strides. */
tl_status tl_scaled_combine(tl_context *ctx, tl_matrix weights, const tl_scaled *x, tl_tensor out);
