/* What lies between two of the SNGAN's convolutions, in one pass: batch norm or a plain bias,
 * leaky ReLU, and the change to the next convolution's layout (see planes.h). */
#pragma once

#include "nn/plane_maps.h"

typedef struct {
    tl_planes x, y;
    float slope;
    /* [channels] each, set by the owner. Without a gain there is no batch norm. */
    const float *gain, *bias;
    float *running_mean, *running_variance; /* may be NULL if only ever trained */
    float *d_gain, *d_bias;                 /* written by the backward pass */
    /* Kept from the forward pass for the backward one. */
    struct tl_channel_state {
        double mean, deviation;
        tl_ramp ramp;
    } * channels;
    tl_planes spare; /* one channel of x's layout for each worker */
} tl_plane_activation;

/* Makes the layer's own memory, once x and y are set. */
tl_status tl_plane_activation_make(tl_context *ctx, tl_plane_activation *layer);

void tl_plane_activation_forward(const tl_context *ctx, const tl_plane_activation *layer,
                                 bool training);

/* After a training pass. d_y has y's layout; x is replaced by the gradient by x. */
void tl_plane_activation_backward(const tl_context *ctx, const tl_plane_activation *layer,
                                  const tl_planes *d_y);
