/* A 3 x 3 convolution or transposed convolution on planes, with a padding of 1 and no bias.
 * convolution.h has the plain form and the terms used here. The two sides share one grid, and the
 * stride is the split of the fine side. weight: [coarse channels, fine channels, 3, 3]. */
#pragma once

#include "nn/planes.h"

/* How one plane of the output is summed from shifted planes of the input. */
typedef struct {
    size_t count;
    ptrdiff_t *offsets; /* of each term, from the image's first plane */
    size_t *taps;       /* of each term: its weight's place, for the first output channel */
    float *weights;     /* [count, output channels], gathered afresh for each pass */
} tl_plane_sum;

typedef struct {
    bool transposed;
    tl_plane_sum down, up[4]; /* one for each phase of the fine side */
    size_t chunks, chunk;     /* a plane is this many tasks, of at most this many floats */
    float *shares;            /* each task's share of the weight's gradient */
} tl_plane_convolution;

tl_status tl_plane_convolution_make(tl_context *ctx, const tl_planes *x, const tl_planes *y,
                                    bool transposed, tl_plane_convolution *layer);

/* The layer's weight is `scale` times `weight`. */
void tl_plane_convolution_forward(const tl_context *ctx, const tl_plane_convolution *layer,
                                  const float *weight, float scale, const tl_planes *x,
                                  const tl_planes *y);

/* Writes d_x and d_weight, the gradient by the scaled weight; either may be NULL.
 * In a transposed layer, d_x may be x. */
void tl_plane_convolution_backward(const tl_context *ctx, const tl_plane_convolution *layer,
                                   const float *weight, float scale, const tl_planes *x,
                                   const tl_planes *d_y, const tl_planes *d_x, float *d_weight);
