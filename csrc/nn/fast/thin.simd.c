#include "nn/fast/thin.h"

#include "base/size.h"
#include "nn/fast/shuffles.h"

enum { ROWS = 4, SAMPLES = TL_REGISTERS / 8 }; /* of a tile */
enum { AHEAD = 2048 };                         /* floats, to what is prefetched */

/* Adds the products of the `fresh` lanes at column `at`. */
TL_INLINE void add_dots(const float *a, const size_t samples, const float *b, const size_t rows,
                        size_t cols, size_t at, tl_mask fresh, tl_vector sums[SAMPLES][ROWS]) {
    TL_UNROLL
    for (size_t row = 0; row < rows; row++) {
        const tl_vector weights = tl_load_once(b + row * cols + at);
        TL_UNROLL
        for (size_t i = 0; i < samples; i++)
            sums[i][row] += tl_select(fresh, tl_load(a + i * cols + at), tl_splat(0)) * weights;
    }
}

/* `samples` rows of a, at most SAMPLES, against `rows` rows of b. */
TL_INLINE void dot_tile(const float *a, const size_t samples, const float *b, const size_t rows,
                        size_t cols, float *c, size_t c_step) {
    tl_vector sums[SAMPLES][ROWS] = {0};
    for (size_t at = 0; at + TL_LANES <= cols; at += TL_LANES)
        add_dots(a, samples, b, rows, cols, at, ~(tl_mask){0}, sums);
    add_dots(a, samples, b, rows, cols, cols - TL_LANES, tl_new_lanes(cols), sums);
    TL_UNROLL
    for (size_t i = 0; i < samples; i++) {
        const tl_vector totals = tl_sum_each(sums[i], rows);
        memcpy(c + i * c_step, &totals, rows * sizeof *c);
    }
}

TL_INLINE void dot_rows(tl_matrix32 a, const float *b, const size_t rows, float *c, size_t c_step) {
    size_t i = 0;
    for (; i + SAMPLES <= a.rows; i += SAMPLES)
        dot_tile(a.data + i * a.cols, SAMPLES, b, rows, a.cols, c + i * c_step, c_step);
    for (; i < a.rows; i++)
        dot_tile(a.data + i * a.cols, 1, b, rows, a.cols, c + i * c_step, c_step);
}

static void dots(tl_matrix32 a, tl_matrix32 b, float *c, size_t c_step) {
    size_t row = 0;
    for (; row + ROWS <= b.rows; row += ROWS) {
        const float *rows = b.data + row * b.cols;
        for (size_t at = 0; at < ROWS * b.cols; at += TL_ALIGNMENT / sizeof(float))
            tl_fetch_ahead(rows + at, AHEAD);
        dot_rows(a, rows, ROWS, c + row, c_step);
    }
    for (; row < b.rows; row++)
        dot_rows(a, b.data + row * b.cols, 1, c + row, c_step);
}

/* The vector at column `at` of `rows` rows of c. Its lanes that are not `fresh` stay as they are.
 */
TL_INLINE void mix_vector(const float *a, size_t down, size_t across, tl_matrix32 b, size_t at,
                          tl_mask fresh, bool add, float *c, const size_t rows) {
    tl_vector sums[ROWS] = {0};
    for (size_t k = 0; k < b.rows; k++) {
        TL_UNROLL
        for (size_t row = 0; row < rows; row++)
            sums[row] += a[row * down + k * across] * tl_load(b.data + k * b.cols + at);
    }
    TL_UNROLL
    for (size_t row = 0; row < rows; row++) {
        float *out = c + row * b.cols + at;
        tl_store(out, add ? tl_load(out) + tl_select(fresh, sums[row], tl_splat(0)) : sums[row]);
    }
}

TL_INLINE void mix_rows(const float *a, size_t down, size_t across, tl_matrix32 b, bool add,
                        float *c, const size_t rows) {
    for (size_t at = 0; at + TL_LANES <= b.cols; at += TL_LANES)
        mix_vector(a, down, across, b, at, ~(tl_mask){0}, add, c, rows);
    mix_vector(a, down, across, b, b.cols - TL_LANES, tl_new_lanes(b.cols), add, c, rows);
}

static void mix(const float *a, size_t down, size_t across, tl_matrix32 b, bool add,
                tl_matrix32 c) {
    size_t row = 0;
    for (; row + ROWS <= c.rows; row += ROWS)
        mix_rows(a + row * down, down, across, b, add, c.data + row * c.cols, ROWS);
    for (; row < c.rows; row++)
        mix_rows(a + row * down, down, across, b, add, c.data + row * c.cols, 1);
}

const tl_thin_kernels TL_SIMD_BUILD(tl_thin) = {dots, mix};
