/* A float32 convolution whose fine side has one channel, as at either end of a network of grey
 * images. It has so little arithmetic that moving the coarse side's many channels into planes would
 * take most of its time. So they stay where they are, and the one channel is unfolded into the
 * patches of patches.h, or folded from them. A row of its grid is one of the coarse side. */
#pragma once

#include "nn/fast/bands.h"

/* Whether the pass is of that kind, with a kernel of 3, a padding of 1, a stride of 1 or 2, and
 * rows that fill a vector. */
bool tl_unfolded_serves(const tl_convolution *pass);

tl_status tl_unfolded_plan(tl_context *ctx, const tl_fused_pass *fused,
                           tl_band_algorithm *algorithm);
