/* A float32 convolution of any kernel, stride and padding, as weighted sums of the shifted planes
 * of planes.h. A row of its grid is one of the coarse side. */
#pragma once

#include "nn/fast/bands.h"

tl_status tl_direct_plan(tl_context *ctx, const tl_fused_pass *fused, tl_band_algorithm *algorithm);
