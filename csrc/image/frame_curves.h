/* Curves with one value for each frame of a stack. */
#pragma once

#include "sequence/reel.h"

/* medians: [frames]. */
tl_status tl_frame_medians(tl_context *ctx, tl_stack frames, double *medians);

/* Each frame's median and robust standard deviation (see tl_robust_moments) where the mask
 * [rows, cols] is positive. They are taken from an even sample of a large mask, and are 0 for an
 * empty one. The frames are finite there. medians, deviations: [frames]. */
tl_status tl_frame_spreads(tl_context *ctx, tl_stack frames, const float *mask, double *medians,
                           double *deviations);

typedef struct {
    const size_t *pixels; /* [count], by their places in a frame */
    size_t count;
    double *means; /* [frames]; left as they are if there are no pixels */
} tl_mean_curve;

/* Each frame's mean over each of some sets of pixels, in one pass. */
tl_status tl_mean_curves(tl_context *ctx, const tl_reel *reel, const tl_mean_curve *curves,
                         size_t count);

/* Each frame's mean over the pixels labelled 0. labels: [rows, cols]. */
tl_status tl_sound_curve(tl_context *ctx, tl_stack frames, const float *labels, double *means);
