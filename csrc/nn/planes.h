/* The float32 layout on which the SNGAN's layers run.
 *
 * Each channel of each image is a flat plane: its rows end to end, with a zero between rows and a
 * margin of zeros round the whole. A neighbouring pixel is then a fixed offset away, borders
 * included, and a 3 x 3 convolution is a sum of shifted planes. Vectors run along the plane, so
 * they are full whatever the number of channels, even one.
 *
 * A stride of 2 would break that. So the finer side of such a layer is split into four phases
 * (even or odd row, even or odd column), each a plane on the coarser side's grid. */
#pragma once

#include "base/context.h"

/* Planes are processed in blocks of three of the widest vectors. */
enum { TL_PLANE_BLOCK = 48 };

typedef struct {
    size_t rows, cols;
} tl_extent;

typedef struct {
    float *data;
    size_t images, channels;
    tl_extent size;    /* of an image */
    size_t split;      /* 1, or 2 for four phases */
    size_t pitch;      /* from one row of a plane to the next */
    size_t span;       /* whole blocks that cover a plane's rows */
    size_t stride;     /* from one plane to the next */
    const float *mask; /* planes of one channel: 1 at pixels, and 0 where zeros must stay */
} tl_planes;

/* Zeroed planes for images of `size`. Each plane has room for `grid` pixels. */
tl_status tl_planes_make(tl_context *ctx, size_t images, size_t channels, tl_extent size,
                         size_t split, tl_extent grid, tl_planes *planes);

/* Zeroed planes in the layout of `model`. */
tl_status tl_planes_like(tl_context *ctx, const tl_planes *model, size_t images, size_t channels,
                         tl_planes *planes);

/* The floats from one channel to the next: its phases and their margins. */
static inline size_t tl_planes_channel_size(const tl_planes *planes) {
    return planes->split * planes->split * planes->stride;
}

/* The first pixel of a channel's first phase. */
static inline float *tl_planes_channel(const tl_planes *planes, size_t image, size_t channel) {
    return planes->data + (image * planes->channels + channel) * tl_planes_channel_size(planes);
}

/* Between a channel that is not split and a row-major image. */
void tl_planes_put(const tl_planes *planes, size_t image, size_t channel, const float *pixels);
void tl_planes_get(const tl_planes *planes, size_t image, size_t channel, float *pixels);
