/* A float32 convolution of kernel 3, stride 2 and padding 1 by minimal filtering, which takes 49
 * multiplications where the direct one takes 81. forms.h has the algebra. A row of its grid is a
 * row of tiles. */
#pragma once

#include "nn/fast/bands.h"

/* Whether the pass is of that kind, with channels and rows that fill whole vectors. */
bool tl_winograd_serves(const tl_convolution *pass);

tl_status tl_winograd_plan(tl_context *ctx, const tl_fused_pass *fused,
                           tl_band_algorithm *algorithm);
