/* The vector kernels behind scaled.c and gram.c. */
#pragma once

#include "base/simd.h"
#include "linalg/scaled.h"

/* A panel's rows are padded with zeros to a multiple, and each row to whole cache lines. Its rows
 * are one cache line more than the depth apart, so that they do not compete for the same sets of
 * the cache. */
enum {
    TL_PANEL_ROW_MULTIPLE = 12,
    TL_PANEL_DEPTH_BYTES = 4096,
    TL_PANEL_STRIDE_BYTES = TL_PANEL_DEPTH_BYTES + TL_ALIGNMENT
};

/* Weighted sums of rows are taken a band of rows and a few sums at a time. */
enum { TL_BAND_ROWS = 8, TL_BAND_SUMS = 6, TL_BAND_MULTIPLE = 32 };

typedef struct {
    size_t first_row, rows;
    double of_row[TL_BAND_ROWS][TL_BAND_SUMS];
} tl_band_weights;

typedef struct {
    char *data; /* [rows, TL_PANEL_STRIDE_BYTES] */
    tl_dtype dtype;
    size_t rows, depth_bytes;
} tl_panel;

typedef struct {
    /* As tl_scaled_read and tl_scaled_read_narrow. */
    void (*read)(const tl_scaled *x, size_t row, size_t first, size_t count, double *out);
    void (*read_narrow)(const tl_scaled *x, size_t row, size_t first, size_t count, double gain,
                        float *out);

    /* sums[0] gets the sum of a row's distances from `origin`, and sums[1] that of their squares.
     */
    void (*sum_moments)(const tl_scaled *x, size_t row, double origin, double sums[2]);

    double (*dot)(const double *a, const float *b, size_t count);

    /* sums[i stride + j] += a[i] . b[j]; where a is b, at least for j <= i. Each product is summed
     * in the same order, so equal rows are at a distance of exactly 0. One call's products are
     * summed in the panels' type. */
    void (*add_products)(tl_panel a, tl_panel b, double *sums, size_t stride);

    /* Adds the weighted rows to the sums, over `count` columns from `first` on.
     * sums: [TL_BAND_SUMS, at least the next multiple of TL_BAND_MULTIPLE]. */
    void (*add_weighted)(const tl_scaled *x, const tl_band_weights *weights, size_t first,
                         size_t count, tl_matrix sums);
} tl_tile_kernels;

TL_SIMD_DECLARE(tl_tile_kernels, tl_tiles);
