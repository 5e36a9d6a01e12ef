/* Calls of LAPACK that Ctrl-C can stop.
 *
 * LAPACK's decompositions never look up from their work, and a large one takes minutes. So that
 * one runs in a child process, which can be ended at any moment, and sends its results back. */
#pragma once

#include "base/context.h"

typedef struct {
    void *data;
    size_t bytes;
} tl_bytes;

typedef struct {
    /* Returns whether it converged. It works only in memory that is there already. */
    bool (*run)(const void *job);
    const void *job;
    size_t side;         /* of the square matrix that it decomposes */
    tl_bytes results[3]; /* all that the caller may read of what it wrote */
} tl_decomposition;

/* Fails if the memory that a child needs besides the caller's scratch is not free. A child copies
 * each page that holds something and that it writes to: `matrices` square ones of that side. */
tl_status tl_reserve_for_child(tl_context *ctx, size_t side, size_t matrices);

tl_status tl_decompose_stoppably(tl_context *ctx, const tl_decomposition *work);
