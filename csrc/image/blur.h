/* Gaussian smoothing, cut off at four standard deviations. */
#pragma once

#include "base/array.h"
#include "base/context.h"

#define TL_MAX_SIGMA 1000.0

/* Each pixel becomes the weighted mean of those round it, G * (weights x image) / G * weights, so
 * a constant image stays constant up to the borders and up to the edge of a mask.
 * weights: [rows, cols], at least 0; or NULL for all alike. A pixel of weight 0 is never read, so
 *          it may be NaN, and is filled from its neighbours; with none in reach it becomes 0.
 * sigma:   in pixels, from 0 to TL_MAX_SIGMA. A point spreads by this much even when it is a
 *          fraction of a pixel.
 * out:     [rows, cols]; may be the image. Its scratch is released before it returns. */
tl_status tl_blur(tl_context *ctx, tl_matrix32 image, const float *weights, double sigma,
                  tl_matrix32 out);

/* The same for each image of a stack, all with the same weights. */
tl_status tl_blur_each(tl_context *ctx, tl_stack images, const float *weights, double sigma,
                       tl_stack out);
