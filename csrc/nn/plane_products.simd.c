#include "nn/plane_products.h"

#include "base/vector.h"

/* A tile of HEIGHT x WIDTH sums fills three quarters of the registers; its operands take the rest.
 */
enum { HEIGHT = TL_REGISTERS / 4, WIDTH = 3 };

/* WIDTH vectors from `at` on, of `height` rows from `row` on. The planes outgrow the caches and are
 * too many streams for the processor to follow, so the next stretch of each is asked for. */
TL_INLINE void combine_tile(tl_plane_terms terms, const float *weights, const float *mask,
                            tl_plane_rows rows, size_t length, size_t at, size_t row,
                            const size_t height) {
    tl_vector sums[HEIGHT][WIDTH] = {0};
    weights += row;
    for (size_t k = 0; k < terms.count; k++, weights += rows.count) {
        const float *term = terms.base + at + terms.offsets[k];
        tl_vector x[WIDTH];
        TL_UNROLL
        for (size_t w = 0; w < WIDTH; w++) {
            x[w] = tl_load(term + w * TL_LANES);
            if (height > 1 || k % 8 == 0) /* a tile of one row has no loads to spare */
                tl_fetch_ahead(term + w * TL_LANES, length);
        }
        TL_UNROLL
        for (size_t h = 0; h < height; h++) {
            TL_UNROLL
            for (size_t w = 0; w < WIDTH; w++)
                sums[h][w] += weights[h] * x[w];
        }
    }
    TL_UNROLL
    for (size_t h = 0; h < height; h++) {
        float *out = rows.base + (row + h) * rows.stride + at;
        TL_UNROLL
        for (size_t w = 0; w < WIDTH; w++) {
            tl_store(out + w * TL_LANES, sums[h][w] * tl_load(mask + at + w * TL_LANES));
            tl_fetch_ahead(out + w * TL_LANES, length);
        }
    }
}

static void combine(tl_plane_terms terms, const float *weights, const float *mask,
                    tl_plane_rows rows, size_t length) {
    for (size_t at = 0; at < length; at += WIDTH * TL_LANES) {
        size_t row = 0;
        for (; row + HEIGHT <= rows.count; row += HEIGHT)
            combine_tile(terms, weights, mask, rows, length, at, row, HEIGHT);
        for (; row + HEIGHT / 2 <= rows.count; row += HEIGHT / 2)
            combine_tile(terms, weights, mask, rows, length, at, row, HEIGHT / 2);
        for (; row < rows.count; row++)
            combine_tile(terms, weights, mask, rows, length, at, row, 1);
    }
}

/* Every term against `height` rows from `row` on, WIDTH terms at a time. */
TL_INLINE void correlate_rows(tl_plane_terms terms, tl_plane_rows rows, size_t length,
                              float *products, size_t row, const size_t height) {
    const float *first_row = rows.base + row * rows.stride;
    for (size_t k = 0; k < terms.count; k += WIDTH) {
        tl_vector sums[HEIGHT][WIDTH] = {0};
        for (size_t at = 0; at < length; at += TL_LANES) {
            tl_vector x[WIDTH];
            TL_UNROLL
            for (size_t w = 0; w < WIDTH; w++)
                x[w] = tl_load(terms.base + terms.offsets[k + w] + at);
            TL_UNROLL
            for (size_t h = 0; h < height; h++) {
                const tl_vector y = tl_load_once(first_row + h * rows.stride + at);
                TL_UNROLL
                for (size_t w = 0; w < WIDTH; w++)
                    sums[h][w] += y * x[w];
            }
        }
        TL_UNROLL
        for (size_t h = 0; h < height; h++) {
            TL_UNROLL
            for (size_t w = 0; w < WIDTH; w++)
                products[(k + w) * rows.count + row + h] = tl_sum_lanes(sums[h][w]);
        }
    }
}

static void correlate(tl_plane_terms terms, tl_plane_rows rows, size_t length, float *products) {
    size_t row = 0;
    for (; row + HEIGHT <= rows.count; row += HEIGHT)
        correlate_rows(terms, rows, length, products, row, HEIGHT);
    for (; row + HEIGHT / 2 <= rows.count; row += HEIGHT / 2)
        correlate_rows(terms, rows, length, products, row, HEIGHT / 2);
    for (; row < rows.count; row++)
        correlate_rows(terms, rows, length, products, row, 1);
}

const tl_plane_product_kernels TL_SIMD_BUILD(tl_plane_products) = {combine, correlate};
