/* Images that are sums over a recording's frames, taken in one pass and in float64. */
#pragma once

#include "sequence/reel.h"

/* The means of consecutive spans of frames.
 * lasts: the last frame of each span, rising. out: [lasts.count, rows, cols]. */
tl_status tl_span_means(tl_context *ctx, const tl_reel *reel, tl_frame_list lasts, float *out);

/* weights: [sums, frames]. out: [sums, rows, cols]. */
tl_status tl_weigh_frames(tl_context *ctx, const tl_reel *reel, tl_matrix weights, float *out);
