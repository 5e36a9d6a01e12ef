/* The thin QR factorisation. */
#pragma once

#include "base/array.h"
#include "base/context.h"
#include "base/tensor.h"

/* a = Q r, where Q has orthonormal columns whatever a's rank, and r is upper triangular.
 * a: [m, n] with m >= n, of any type and strides; q_rows: [n, m], Q's columns as ROWS; r: [n, n].
 */
tl_status tl_qr(tl_context *ctx, tl_tensor a, tl_matrix q_rows, tl_matrix r);
