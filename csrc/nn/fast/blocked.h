/* The layout in which minimal filtering works, and its vector kernels.
 *
 * The channels come in blocks of 16, and a pixel's 16 items lie side by side. Vectors run along the
 * channels, so an image's borders and the stride cost no shuffles, and neighbouring pixels are a
 * constant distance apart, which spares the kernels their address registers. */
#pragma once

#include "nn/fast/bands.h"

enum { TL_CHANNEL_BLOCK = 16 }; /* the widest vector */

/* Rows `first` to `end` of one block of an image, which is at least one vector wide.
 * pixels: [rows, cols, TL_CHANNEL_BLOCK], with the rows `pitch` floats apart. */
typedef struct {
    size_t first, end;
    float *pixels;
    size_t pitch;
} tl_block_rows;

/* A matrix whose columns are channels: [blocks, rows, TL_CHANNEL_BLOCK], with the blocks `step`
 * floats apart. */
typedef struct {
    float *data;
    size_t rows, blocks, step;
} tl_blocked;

typedef struct {
    /* Reads the rows from the first channels of the side. */
    void (*pack)(tl_side from, tl_block_rows rows);
    /* Writes them to the first channels of an image, with the bias added and leaky ReLU applied.
     * bias: [TL_CHANNEL_BLOCK], or NULL. A slope of 1 changes nothing. */
    void (*unpack)(tl_block_rows rows, const float *bias, float slope, tl_image_shape shape,
                   float *image);
    /* c = a b, or c += a b */
    void (*multiply)(const tl_blocked *a, const tl_blocked *b, bool add, const tl_blocked *c,
                     tl_prefetch_queue *queue);
    /* c += a' b */
    void (*add_transposed)(const tl_blocked *a, const tl_blocked *b, const tl_blocked *c,
                           tl_prefetch_queue *queue);
} tl_blocked_kernels;

TL_SIMD_DECLARE(tl_blocked_kernels, tl_blocked_table);
