#include "linalg/cached_product.h"

#include "linalg/product.h"

void tl_cached_product(const tl_tensor *a, const tl_tensor *b, const tl_tensor *c) {
    if (c->dtype == TL_FLOAT32)
        TL_SIMD_SELECT(tl_cached_product_table)->multiply(a, b, c);
    else
        tl_product_serial(a, b, 0, c);
}

void tl_add_block(const tl_tensor *block, size_t cols, double *sums, size_t stride) {
    for (size_t row = 0; row < block->shape.extent[0]; row++, sums += stride) {
        const size_t start = row * block->stride[0];
        if (block->dtype == TL_FLOAT32)
            for (size_t i = 0; i < cols; i++)
                sums[i] += ((const float *)block->data)[start + i];
        else
            for (size_t i = 0; i < cols; i++)
                sums[i] += ((const double *)block->data)[start + i];
    }
}
