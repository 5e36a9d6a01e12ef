/* The two vector kernels that do all of the SNGAN's convolutions (see planes.h). Each is a matrix
 * product in which the rows of one factor are shifted planes. */
#pragma once

#include "base/simd.h"

/* Term k is the plane at base + offsets[k]: one input channel, shifted by one tap. */
typedef struct {
    const float *base;
    const ptrdiff_t *offsets;
    size_t count;
} tl_plane_terms;

/* Row r is the plane at base + r * stride. */
typedef struct {
    float *base;
    size_t stride, count;
} tl_plane_rows;

/* `length` is a multiple of TL_PLANE_BLOCK. weights and products: [terms, rows]. */
typedef struct {
    /* row r = mask * sum over k of weights[k][r] * term k */
    void (*combine)(tl_plane_terms terms, const float *weights, const float *mask,
                    tl_plane_rows rows, size_t length);
    /* products[k][r] = term k . row r; the terms come in threes */
    void (*correlate)(tl_plane_terms terms, tl_plane_rows rows, size_t length, float *products);
} tl_plane_product_kernels;

TL_SIMD_DECLARE(tl_plane_product_kernels, tl_plane_products);
