/* Weighted sums of the kernel over a set of points, in memory that is linear in the samples. */
#pragma once

#include "learn/kpca/problem.h"

/* out[c, i] = the model's component c of sample i, without its bias. It reads only the model's
 * points, weights and slopes. out: [components, samples]. Tiles are worked in `precision`, and
 * added up in float64. `stage` names the work in reports of progress. */
tl_status tl_kernel_sums(tl_context *ctx, const char *stage, const tl_kernel_model *model,
                         const tl_kernel_samples *samples, tl_dtype precision, tl_matrix out);
