/* Minimal filtering for a kernel of 3 at a stride of 2, with a padding of 1.
 *
 * Along one axis, a tile is the coarse pixels c0 to c2 and the fine pixels f0 to f5. The middle tap
 * w1 joins each c to an even f, which takes three products. The outer taps w0 and w2 are a filter
 * of two taps between the c and the odd f. For three outputs of a filter g on the inputs d,
 * Winograd's F(3, 2) takes four products instead of six:
 *
 *   m0 = (d0 - d2) g0                  g0 d0 + g1 d1 = m0 + m1 + m2
 *   m1 = (d1 + d2) (g0 + g1) / 2       g0 d1 + g1 d2 = m1 - m2
 *   m2 = (d2 - d1) (g0 - g1) / 2       g0 d2 + g1 d3 = m1 + m2 + m3
 *   m3 = (d3 - d1) g1
 *
 * Going down, g is (w0, w2), and d is the odd f from the one before the tile on. Going up, g is
 * (w2, w0), and d is the c up to the one after the tile.
 *
 * A form is such a sum of pixels or taps. Each product multiplies a form of the source by one of
 * the weight, and adds to one of the target. Over both axes there are 7 x 7, each a matrix product
 * over the channels. The only factors are 1 and a half, so rounding hardly grows. */
#pragma once

#include "nn/fast/blocked.h"

enum { TL_TILE_SIDE = 3, TL_PRODUCTS = 7, TL_WEIGHT_FORMS = 5 }; /* along one axis */

/* The forms that one product joins. */
typedef struct {
    size_t source, weight, target;
} tl_product_forms;

/* One direction along one axis. */
typedef struct {
    size_t source_forms, target_forms;
    tl_product_forms products[TL_PRODUCTS];
} tl_filtering;

/* The products are m0 to m3, and then those of the middle tap. The forms are numbered as the rows
 * of the tables in forms.simd.c. */
static const tl_filtering TL_FILTERING_DOWN = {
    7, 5, {{0, 0, 0}, {1, 1, 1}, {2, 2, 2}, {3, 3, 3}, {4, 4, 0}, {5, 4, 4}, {6, 4, 3}}};
static const tl_filtering TL_FILTERING_UP = {
    7, 7, {{0, 3, 0}, {1, 1, 1}, {2, 2, 2}, {3, 0, 3}, {4, 4, 4}, {5, 4, 5}, {6, 4, 6}}};

/* The forms of so many tiles are kept at once. A line more between one form and the next keeps them
 * out of each other's cache sets. */
enum { TL_MOST_TILES = 56, TL_FORM_STEP = (TL_MOST_TILES + 1) * TL_CHANNEL_BLOCK };

/* One block of channels in neighbouring tiles of a row. */
typedef struct {
    size_t tiles;
    float *pixels; /* [rows, cols, block], from the first pixel that the first tile needs */
    size_t pitch;  /* floats from one row of pixels to the next */
    float *forms;  /* [forms, forms, tiles, block], with the forms TL_FORM_STEP apart */
} tl_tile_row;

/* A layer's weight, or its gradient. The 3 x 3 taps that join a channel of the source to one of the
 * target begin at source source_step + target target_step. */
typedef struct {
    float *taps;
    size_t sources, targets;
    size_t source_step, target_step;
} tl_weight_taps;

typedef struct {
    /* Each takes the pixels to their forms. */
    void (*source_forms)(bool upward, tl_tile_row row);
    void (*target_forms)(bool upward, tl_tile_row row);
    /* forms: [5, 5, target blocks, sources, block] */
    void (*weight_forms)(tl_weight_taps weight, float *forms);
    /* Each is the transpose. The first writes the pixels, and the second adds to the taps. */
    void (*target_pixels)(bool upward, tl_tile_row row);
    void (*add_weight_taps)(tl_weight_taps weight, float *forms);
} tl_form_kernels;

TL_SIMD_DECLARE(tl_form_kernels, tl_forms);
