/* The fully connected layer: y = x weight' + bias.
 * x: [batch, inputs]; weight: [outputs, inputs]; bias: [outputs]; y: [batch, outputs]. */
#pragma once

#include "base/array.h"
#include "base/context.h"

tl_status tl_dense_forward(tl_context *ctx, tl_matrix x, tl_matrix weight, const double *bias,
                           tl_matrix y);

/* Each d_ array is the loss's gradient by the array of that name. */
tl_status tl_dense_backward(tl_context *ctx, tl_matrix x, tl_matrix weight, tl_matrix d_y,
                            tl_matrix d_x, tl_matrix d_weight, double *d_bias);
