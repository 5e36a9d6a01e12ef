/* Finds the pixels that a camera gets wrong. Heat spreads sideways and changes smoothly, so each
 * test asks for something that neither a defect nor a surface's texture can do. */
#pragma once

#include "prepare/readings.h"

typedef enum {
    TL_PIXEL_GOOD,
    TL_PIXEL_MISSING,  /* NaN in some frames, and good in any others */
    TL_PIXEL_DEAD,     /* hardly follows the scene, or is stuck */
    TL_PIXEL_OFFSET,   /* always far above its neighbours, or far below */
    TL_PIXEL_BLINKING, /* jumps by itself */
    TL_PIXEL_COUNTER   /* holds the camera's own data, and no reading */
} tl_pixel_fault;

/* Judges by the listed frames. faults: [rows, cols]. */
tl_status tl_find_faults(tl_context *ctx, const tl_reel *reel, tl_frame_list frames,
                         tl_pixel_fault *faults);
