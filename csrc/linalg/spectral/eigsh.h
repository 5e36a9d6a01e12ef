/* The largest eigenvalues of a symmetric operator, which is known only by its products. */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/context.h"

/* A symmetric linear map. `apply` gives out[i] = A in[i] for each ROW; both are [count, n]. */
typedef struct {
    tl_status (*apply)(tl_context *ctx, void *data, tl_matrix in, tl_matrix out);
    void *data;
} tl_operator;

/* The operator of a symmetric matrix, which must outlive it. */
tl_operator tl_operator_of(tl_matrix *symmetric);

/* A field that is 0 takes its default. */
typedef struct {
    /* The most vectors in one application of the operator; at least k + 2. If an application costs
     * much the same for any number, a larger block saves applications. */
    size_t block;
    /* The bound on the report's residual; by default 1e-12. An operator with more rounding error
     * than that, such as one in float32, is solved to its own accuracy. */
    double tolerance;
    size_t max_iterations; /* applications of the operator; by default 20,000 */
    tl_matrix start;       /* [any, n]: guesses at the vectors; random ones fill the block */
    uint64_t seed;
} tl_eigsh_options;

typedef struct {
    double residual; /* the largest |A v - value v|, over the largest |eigenvalue| seen */
    size_t iterations;
} tl_eigsh_report;

/* The k = vectors.rows largest eigenvalues (algebraic, largest first) and their unit vectors,
 * as ROWS, of arbitrary sign (see linalg/sign.h). Fails if they have not converged in time.
 * values: [k]; vectors: [k, n], 1 <= k <= n. Takes about 16 block n numbers of scratch. */
tl_status tl_eigsh(tl_context *ctx, tl_operator a, tl_eigsh_options options, double *values,
                   tl_matrix vectors, tl_eigsh_report *report);

/* The same for a symmetric matrix of any size, by tl_eigh where that is the faster. */
tl_status tl_eigsh_matrix(tl_context *ctx, tl_matrix a, double *values, tl_matrix vectors);
