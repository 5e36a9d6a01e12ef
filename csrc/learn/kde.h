/* A Gaussian kernel density estimate in one dimension. */
#pragma once

#include "base/context.h"
#include "base/tensor.h"

/* The density at each point of the grid, summed over every value without binning.
 * values: any shape, type and strides; grid, density: [points]. */
tl_status tl_kde(tl_context *ctx, const tl_tensor *values, double bandwidth, const double *grid,
                 size_t points, double *density);
