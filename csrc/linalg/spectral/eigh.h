/* Eigenvalues and eigenvectors of a dense symmetric matrix. */
#pragma once

#include "base/array.h"
#include "base/context.h"

/* The k = vectors.rows largest eigenvalues (algebraic, largest first) and their unit vectors,
 * as ROWS, of arbitrary sign (see linalg/sign.h). Only a's upper triangle counts, and a is not
 * changed. a: [n, n]; values: [k]; vectors: [k, n], 1 <= k <= n. For a few pairs of a large matrix,
 * see tl_eigsh_matrix. */
tl_status tl_eigh(tl_context *ctx, tl_matrix a, double *values, tl_matrix vectors);
