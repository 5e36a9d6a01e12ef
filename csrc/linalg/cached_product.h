/* Matrix products of operands that are already in cache. In float32 nothing is packed or copied,
 * which at a few hundred rows makes them faster than BLAS. */
#pragma once

#include "base/simd.h"
#include "base/tensor.h"

enum { TL_STRIP = 64 };

/* c = a b on the calling thread. a: [m, k]; b: [k, n]; c: [m, n]; all of one type.
 * n is a multiple of TL_STRIP. b and c have stride 1 along their rows, and a along either axis. */
void tl_cached_product(const tl_tensor *a, const tl_tensor *b, const tl_tensor *c);

/* Adds the first `cols` columns of such a product to float64 sums whose rows are `stride` apart. */
void tl_add_block(const tl_tensor *block, size_t cols, double *sums, size_t stride);

typedef struct {
    void (*multiply)(const tl_tensor *a, const tl_tensor *b, const tl_tensor *c);
} tl_cached_product_kernels;

TL_SIMD_DECLARE(tl_cached_product_kernels, tl_cached_product_table);
