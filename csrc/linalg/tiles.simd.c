#include "linalg/tiles.h"

#include "base/vector.h"
#include "linalg/matrix.h"

typedef double doubles __attribute__((vector_size(sizeof(tl_vector))));

/* A tile of HEIGHT x WIDTH sums stays in registers, beside HEIGHT + 1 operands. */
enum {
    LANES = TL_LANES / 2,
    HEIGHT = TL_REGISTERS == 32 ? 4 : 3,
    WIDTH = TL_REGISTERS == 32 ? 6 : 4
};

TL_INLINE void convert(const tl_tensor *values, size_t start, size_t step, size_t count,
                       double offset, double scale, double *restrict out) {
    if (values->dtype == TL_FLOAT32)
        for (size_t i = 0; i < count; i++)
            out[i] = (((const float *)values->data)[start + i * step] - offset) * scale;
    else
        for (size_t i = 0; i < count; i++)
            out[i] = (((const double *)values->data)[start + i * step] - offset) * scale;
}

static void read_row(const tl_scaled *x, size_t row, size_t first, size_t count,
                     double *restrict out) {
    const size_t step = x->values.stride[1], start = row * x->values.stride[0] + first * step;
    const double offset = x->row_offset ? x->row_offset[row] : 0;
    const double scale = x->row_scale ? x->row_scale[row] : 1;
    if (step == 1) /* as a constant, it lets the loops be vectorised */
        convert(&x->values, start, 1, count, offset, scale, out);
    else
        convert(&x->values, start, step, count, offset, scale, out);
    if (x->col_offset)
        for (size_t i = 0; i < count; i++)
            out[i] -= x->col_offset[first + i];
    if (x->col_scale)
        for (size_t i = 0; i < count; i++)
            out[i] *= x->col_scale[first + i];
    if (x->row_mean)
        for (size_t i = 0; i < count; i++)
            out[i] -= x->row_mean[row];
}

TL_INLINE doubles load(const double *from) {
    doubles v;
    memcpy(&v, from, sizeof v);
    return v;
}

TL_INLINE double sum_lanes(doubles v) {
    typedef double pair __attribute__((vector_size(2 * sizeof(double))));
    pair sum = {v[0], v[1]};
    TL_UNROLL
    for (int lane = 2; lane < LANES; lane += 2)
        sum += (pair){v[lane], v[lane + 1]};
    return sum[0] + sum[1];
}

static void add_moments(const double *values, size_t count, double origin, double sums[2]) {
    enum { WAYS = 4 }; /* independent sums */
    doubles gaps[WAYS] = {0}, squares[WAYS] = {0};
    size_t i = 0;
    for (; i + WAYS * LANES <= count; i += WAYS * LANES)
        for (size_t way = 0; way < WAYS; way++) {
            const doubles gap = load(values + i + way * LANES) - origin;
            gaps[way] += gap;
            squares[way] += gap * gap;
        }
    for (size_t way = 0; way < WAYS; way++) {
        sums[0] += sum_lanes(gaps[way]);
        sums[1] += sum_lanes(squares[way]);
    }
    for (; i < count; i++) {
        sums[0] += values[i] - origin;
        sums[1] += (values[i] - origin) * (values[i] - origin);
    }
}

TL_INLINE void add_tile(const double *a, const double *b, size_t depth, double *sums,
                        size_t stride) {
    doubles tile[HEIGHT][WIDTH] = {0};
    for (size_t k = 0; k < depth; k += LANES) {
        doubles left[HEIGHT];
        TL_UNROLL
        for (size_t i = 0; i < HEIGHT; i++)
            left[i] = load(a + i * TL_PANEL_STRIDE + k);
        TL_UNROLL
        for (size_t j = 0; j < WIDTH; j++) {
            const doubles right = load(b + j * TL_PANEL_STRIDE + k);
            TL_UNROLL
            for (size_t i = 0; i < HEIGHT; i++)
                tile[i][j] += left[i] * right;
        }
    }
    TL_UNROLL
    for (size_t i = 0; i < HEIGHT; i++) {
        TL_UNROLL
        for (size_t j = 0; j < WIDTH; j++)
            sums[i * stride + j] += sum_lanes(tile[i][j]);
    }
}

static void add_products(tl_panel a, tl_panel b, double *sums, size_t stride) {
    for (size_t j = 0; j < b.rows; j += WIDTH)
        for (size_t i = a.data == b.data ? j - j % HEIGHT : 0; i < a.rows; i += HEIGHT)
            add_tile(a.data + i * TL_PANEL_STRIDE, b.data + j * TL_PANEL_STRIDE, a.depth,
                     sums + i * stride + j, stride);
}

static void add_weighted(const double *weights, size_t stride, tl_matrix band, size_t count,
                         tl_matrix sums) {
    enum { VECTORS = 8 }; /* enough independent sums to hide the latency of an addition */
    for (size_t col = 0; col < count; col += VECTORS * LANES)
        for (size_t i = 0; i < sums.rows; i++) {
            doubles strip[VECTORS];
            memcpy(strip, tl_row(sums, i) + col, sizeof strip);
            for (size_t row = 0; row < band.rows; row++) {
                TL_UNROLL
                for (size_t v = 0; v < VECTORS; v++)
                    strip[v] +=
                        weights[i * stride + row] * load(tl_row(band, row) + col + v * LANES);
            }
            memcpy(tl_row(sums, i) + col, strip, sizeof strip);
        }
}

const tl_tile_kernels TL_SIMD_BUILD(tl_tiles) = {read_row, add_moments, add_products, add_weighted};
