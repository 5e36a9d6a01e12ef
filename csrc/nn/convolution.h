/* Two-dimensional convolution of any kernel, stride and padding, in float64, as patches times
 * weights. This is the plain form; plane_convolution.h is the fast one for the SNGAN's shapes.
 *
 * A convolution maps a fine image down to a coarse one, and a transposed convolution is its
 * adjoint. So three operations serve both layers, forward and backward:
 *
 *                            forward   gradient by the input
 *   convolution              down      up
 *   transposed convolution   up        down
 */
#pragma once

#include "base/context.h"

typedef struct {
    size_t channels, rows, cols;
} tl_image_shape;

/* fine: [batch, channels, rows, cols]; coarse alike;
 * weight: [coarse channels, fine channels, kernel, kernel], as in PyTorch for both layers. */
typedef struct {
    size_t batch, kernel, stride, padding;
    tl_image_shape fine, coarse;
} tl_convolution;

tl_status tl_convolve_down(tl_context *ctx, const tl_convolution *shape, double *weight,
                           double *fine, double *coarse);

/* `fine` starts as zeros. */
tl_status tl_convolve_up(tl_context *ctx, const tl_convolution *shape, double *weight,
                         double *coarse, double *fine);

/* One of fine and coarse is the layer's input, and the other the gradient by its output.
 * `d_weight` starts as zeros. */
tl_status tl_convolution_weight_gradient(tl_context *ctx, const tl_convolution *shape, double *fine,
                                         double *coarse, double *d_weight);
