/* Gram matrices, and what follows from them. */
#pragma once

#include "linalg/scaled.h"

/* gram = x x', the inner products of the rows: [rows, rows]. Reports progress. All is in float64,
 * which keeps the distance between two nearly equal rows. */
tl_status tl_gram(tl_context *ctx, const tl_scaled *x, tl_matrix gram);

/* The same where the products among the first `known` rows are in place already. */
tl_status tl_gram_extend(tl_context *ctx, const tl_scaled *x, size_t known, tl_matrix gram);

/* The Gram matrix of gain x, in half the time. The products are in float32, and their sums move to
 * float64 after each thousand. Its error is at most about 1e-7 of its trace, and on noisy data,
 * where roundings cancel, a hundredth of that. */
tl_status tl_gram_narrow(tl_context *ctx, const tl_scaled *x, double gain, tl_matrix gram);

/* In place: the Gram matrix of the rows less their mean, H gram H with H = I - 11'/n. */
tl_status tl_gram_center(tl_context *ctx, tl_matrix gram);

/* How many of a Gram matrix's leading eigenvalues are positive by more than its rounding. */
size_t tl_gram_rank(const double *eigenvalues, size_t count);
