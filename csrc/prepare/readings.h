/* Plain figures about each frame and each pixel of a recording, from which its health is judged.
 * A value is missing if it is NaN or beyond TL_LARGEST_READING, as "no data" markers are. */
#pragma once

#include <math.h>

#include "sequence/reel.h"

#define TL_LARGEST_READING 1e30F

static inline bool tl_is_reading(float value) {
    return fabsf(value) < TL_LARGEST_READING;
}

/* What holds for most steps from one frame to the next is judged from so many of them. */
enum { TL_SAMPLED_STEPS = 64 };

/* Of a frame's readings. With none, all are 0. */
typedef struct {
    size_t readings;
    double mean, low, high;
    size_t at_high, at_next; /* how many hold the highest value, and the next highest */
    size_t at_ceiling;       /* how many reach the ceiling */
    double change;           /* the mean absolute difference from the frame before; 0 at first */
} tl_level;

/* bad_pixels: [rows, cols], added to each frame: 0, and NaN for the pixels to leave out.
 * levels: [frames]. */
tl_status tl_frame_levels(tl_context *ctx, const tl_reel *reel, const float *bad_pixels,
                          float ceiling, tl_level *levels);

/* Of each pixel's readings over time; every array is [rows, cols]. */
typedef struct {
    float *low, *high;  /* INFINITY and -INFINITY with no readings */
    float *finest_step; /* the least change from frame to frame that is not 0, or INFINITY */
    float *missing;     /* 1 if a value is missing in any frame, and otherwise 0 */
} tl_history;

/* The arrays are in the arena. */
tl_status tl_pixel_history(tl_context *ctx, const tl_reel *reel, tl_frame_list frames,
                           tl_history *history);
