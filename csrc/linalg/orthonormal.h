/* Gram-Schmidt on the rows of a matrix. */
#pragma once

#include "base/array.h"
#include "base/context.h"

/* Makes the rows orthonormal, in order, given that the first `known` already are. A row that
 * depends on those before it is dropped and the later ones move up; *rank rows remain. */
tl_status tl_orthonormalize(tl_context *ctx, tl_matrix rows, size_t known, size_t *rank);

/* Takes from each row its part along the orthonormal rows of `basis`, of which there may be none.
 * Where little of a row remains, a second call removes what rounding has left. */
tl_status tl_project_out(tl_context *ctx, tl_matrix basis, tl_matrix rows);
