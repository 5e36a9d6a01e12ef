/* Finds frames of which a part was lost on the way from the camera. */
#pragma once

#include "prepare/readings.h"

typedef enum {
    TL_FRAME_WHOLE,
    TL_FRAME_FILLED, /* in part with one low value, or with NaN */
    TL_FRAME_STALE   /* in part an earlier frame; lossy packing and coarse values do that too */
} tl_tear;

/* Judges the listed frames by each other. quantum: as from tl_find_quantum. torn: [frames.count].
 */
tl_status tl_find_torn(tl_context *ctx, const tl_reel *reel, tl_frame_list frames, float quantum,
                       tl_tear *torn);
