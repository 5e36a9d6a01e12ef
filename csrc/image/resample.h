/* An image's values between its pixels. Coordinates count from 0, at the centre of the first
 * pixel. Interpolation repeats the edge pixels outward, and gives NaN if it reads one. At whole
 * coordinates it reads one pixel, and gives it exactly. */
#pragma once

#include "base/array.h"
#include "base/context.h"

typedef enum {
    TL_LINEAR, /* from 2 x 2 pixels: it never overshoots, but it blurs */
    TL_CUBIC   /* from 4 x 4, by the cubic convolution of Keys (1981): exact for quadratics */
} tl_interpolation;

/* NaN for a point that lies on no pixel, that is over half a pixel beyond the outermost centres. */
float tl_sample_image(tl_matrix32 image, double x, double y, tl_interpolation interpolation);

/* The same place in each image of a stack. values: [frames]. */
void tl_sample_images(tl_stack images, double x, double y, tl_interpolation interpolation,
                      float *values);

typedef struct {
    double x, y; /* finite; the content moves this many pixels to the right and down */
    tl_interpolation interpolation;
    bool repeat_edge; /* what comes in from outside the image is the nearest edge pixel, not NaN */
} tl_image_shift;

/* out(x, y) = image(x - shift.x, y - shift.y).
 * out: [rows, cols]; may be the image. */
tl_status tl_shift_image(tl_context *ctx, tl_matrix32 image, tl_image_shift shift, tl_matrix32 out);
