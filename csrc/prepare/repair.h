/* Takes the cold picture off a recording's frames, and fills in what is missing or bad. */
#pragma once

#include "prepare/readings.h"

/* The mean of each pixel's readings in the cold frames, or NaN if it has none. mean: [rows, cols].
 */
tl_status tl_cold_picture(tl_context *ctx, const tl_reel *reel, tl_frame_list cold, float *mean);

/* Finds the holes that are too wide in one of these frames for their filling to count as a repair:
 * 3 pixels, or 2 at the rim. Fails for a frame that is all hole.
 * offset: [rows, cols], what is to be subtracted; NaN makes a hole.
 * wide:   [rows, cols], 1 in those holes and 0 elsewhere. */
tl_status tl_find_wide_holes(tl_context *ctx, const tl_reel *reel, tl_frame_list frames,
                             const float *offset, float *wide);

/* Subtracts the offset in place, and fills each hole with the mean of its neighbours, working
 * inward from its edge. */
tl_status tl_repair_frames(tl_context *ctx, tl_stack frames, const float *offset);
