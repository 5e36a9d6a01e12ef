/* Gram matrices, and what follows from them. All is in float64: in float32, the distance between
 * two nearly equal rows would be lost to rounding. */
#pragma once

#include "linalg/scaled.h"

/* gram = x x', the inner products of the rows: [rows, rows]. Reports progress. */
tl_status tl_gram(tl_context *ctx, const tl_scaled *x, tl_matrix gram);

/* In place: the Gram matrix of the rows less their mean, H gram H with H = I - 11'/n. */
tl_status tl_gram_center(tl_context *ctx, tl_matrix gram);

/* How many of a Gram matrix's leading eigenvalues are positive by more than its rounding. */
size_t tl_gram_rank(const double *eigenvalues, size_t count);
