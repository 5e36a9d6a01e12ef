/* The vector kernels behind scaled.c and gram.c, in float64. */
#pragma once

#include "base/simd.h"
#include "linalg/scaled.h"

/* A panel's rows and depth are padded with zeros to these multiples. Its rows are one cache line
 * more than the depth apart, so that they do not compete for the same sets of the cache. */
enum {
    TL_PANEL_ROW_MULTIPLE = 12,
    TL_PANEL_DEPTH_MULTIPLE = 8,
    TL_PANEL_DEPTH = 512,
    TL_PANEL_STRIDE = TL_PANEL_DEPTH + 8
};

enum { TL_BAND_MULTIPLE = 64 };

typedef struct {
    double *data; /* [rows, TL_PANEL_STRIDE] */
    size_t rows, depth;
} tl_panel;

typedef struct {
    /* As tl_scaled_read. */
    void (*read)(const tl_scaled *x, size_t row, size_t first, size_t count, double *out);

    /* Adds the values' distances from `origin` to sums[0], and their squares to sums[1]. */
    void (*add_moments)(const double *values, size_t count, double origin, double sums[2]);

    /* sums[i stride + j] += a[i] . b[j]; where a is b, at least for j <= i. Each product is summed
     * in the same order, so equal rows are at a distance of exactly 0. */
    void (*add_products)(tl_panel a, tl_panel b, double *sums, size_t stride);

    /* sums[i] += weights[i][r] band[r], over the first `count` columns and those up to the next
     * multiple of TL_BAND_MULTIPLE. weights: [sums.rows, band.rows], with rows `stride` apart. */
    void (*add_weighted)(const double *weights, size_t stride, tl_matrix band, size_t count,
                         tl_matrix sums);
} tl_tile_kernels;

TL_SIMD_DECLARE(tl_tile_kernels, tl_tiles);
