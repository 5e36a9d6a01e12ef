/* Matrix products through BLAS. */
#pragma once

#include "base/array.h"
#include "base/context.h"
#include "base/tensor.h"

/* c = a b, threaded and interruptible. a: [m, k]; b: [k, n]; c: [m, n]; all of one type.
 * c has stride 1 along its rows; a and b have stride 1 along either axis, so that a transposed or
 * sliced view costs no copy. */
tl_status tl_product(tl_context *ctx, const tl_tensor *a, const tl_tensor *b, const tl_tensor *c);

/* c += a b, likewise. */
tl_status tl_product_add(tl_context *ctx, const tl_tensor *a, const tl_tensor *b,
                         const tl_tensor *c);

/* Which factor, if either, is transposed. */
typedef enum { TL_A_B, TL_AT_B, TL_A_BT } tl_form;

/* c = a b + keep c for dense matrices, threaded and interruptible. */
tl_status tl_matrix_product(tl_context *ctx, tl_form form, tl_matrix a, tl_matrix b, double keep,
                            tl_matrix c);

/* c = a b + keep c on the calling thread, for use inside a task. Extents are below 2^31. */
void tl_product_serial(const tl_tensor *a, const tl_tensor *b, double keep, const tl_tensor *c);

/* Whether a matrix's strides let it be a factor without a copy. */
bool tl_product_accepts(const tl_tensor *factor);

static inline tl_tensor tl_matrix_view(tl_matrix m) {
    return tl_tensor_dense(m.data, TL_FLOAT64, TL_SHAPE(m.rows, m.cols));
}

static inline tl_tensor tl_matrix32_view(tl_matrix32 m) {
    return tl_tensor_dense(m.data, TL_FLOAT32, TL_SHAPE(m.rows, m.cols));
}

static inline tl_tensor tl_transposed(tl_tensor matrix) {
    return tl_tensor_swap_axes(&matrix, 0, 1);
}
