/* The pass over all samples in which Nystrom's method spends its time. */
#pragma once

#include "learn/kpca/problem.h"

/* moments = the sum of f f' over the problem's samples x, where f = basis^-1 (1, k(points, x) - 1).
 * basis is lower triangular, and its side, points + 1, is a multiple of TL_STRIP.
 * If the problem splits the kernel, k is its rest, and f goes on with k(origin, x) x and then with
 * zeros, up to the side of the moments, which is such a multiple too. */
tl_status tl_kernel_moments(tl_context *ctx, const tl_kernel_problem *problem,
                            const tl_kernel_samples *points, tl_matrix basis, tl_matrix moments);
