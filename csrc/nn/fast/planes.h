/* The layout in which a float32 convolution works on a band of an image, and its vector kernels.
 *
 * Each channel becomes a flat plane: its rows end to end, with zeros between rows and round the
 * whole. A neighbouring pixel is then a fixed offset away, borders included, and a convolution is a
 * weighted sum of shifted planes. Vectors run along the plane, so they are full whatever the number
 * of channels, even one.
 *
 * A stride s would break that. So the finer side is split into s x s phases, by the remainders of
 * the row and the column, and each phase is a plane on the coarser side's grid. */
#pragma once

#include "nn/fast/bands.h"

/* Planes are processed in blocks of three of the widest vectors. */
enum { TL_PLANE_BLOCK = 48 };

/* How one channel of an image lies in its planes. */
typedef struct {
    size_t rows, cols; /* of the image */
    size_t stride;     /* there are stride x stride planes */
    size_t pitch;      /* floats from one row of a plane to the next */
    size_t plane;      /* floats from one plane to the next */
    size_t margin;     /* zeros before a plane's first row and after its last; whole vectors */
} tl_plane_layout;

/* Term k is the plane at base + offsets[k]: one input channel, shifted by one tap. */
typedef struct {
    const float *base;
    const ptrdiff_t *offsets;
    size_t count;
} tl_plane_terms;

/* Channel c is the plane at base + c * step. */
typedef struct {
    float *base;
    size_t step, count;
} tl_plane_channels;

typedef struct {
    /* Fills the planes with `count` rows of the grid from `first` on, from the source's first
     * channel; zeros outside the image. */
    void (*pack)(tl_plane_layout layout, tl_side source, ptrdiff_t first, size_t count,
                 float *planes);
    /* The reverse, which adds a bias and applies leaky ReLU. A slope of 1 changes nothing. */
    void (*unpack)(tl_plane_layout layout, const float *planes, size_t first, size_t count,
                   float bias, float slope, float *image);
    /* channel c = sum over k of weights[k][c] * term k.
     * weights: [terms, channels]; `length` is a multiple of TL_PLANE_BLOCK. */
    void (*combine)(tl_plane_terms terms, const float *weights, tl_plane_channels channels,
                    size_t length, tl_prefetch_queue *queue);
    /* products[k][c] += term k . channel c, for a number of terms that 3 divides. */
    void (*correlate)(tl_plane_terms terms, tl_plane_channels channels, size_t length,
                      float *products, tl_prefetch_queue *queue);
} tl_plane_kernels;

TL_SIMD_DECLARE(tl_plane_kernels, tl_planes);
