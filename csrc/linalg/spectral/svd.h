/* The thin singular value decomposition, and least squares through it. */
#pragma once

#include "base/array.h"
#include "base/context.h"
#include "base/tensor.h"

/* a = left' diag(values) right, largest value first: the singular vectors are ROWS, of arbitrary
 * sign. a: [m, n], of any type and strides; with k = min(m, n), left: [k, m] and right: [k, n]. */
tl_status tl_svd(tl_context *ctx, tl_tensor a, tl_matrix left, double *values, tl_matrix right);

/* The shortest x that minimises |a x - b|, for any shape and rank. Singular values below
 * max(m, n) DBL_EPSILON times the largest count as zero, as in NumPy.
 * a: [m, n], of any type and strides; b: [m, targets]; x: [n, targets]. rank may be NULL. */
tl_status tl_least_squares(tl_context *ctx, tl_tensor a, tl_matrix b, tl_matrix x, size_t *rank);
