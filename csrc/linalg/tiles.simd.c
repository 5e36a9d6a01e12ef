#include "linalg/tiles.h"

#include "base/vector.h"
#include "linalg/matrix.h"

typedef double doubles __attribute__((vector_size(sizeof(tl_vector))));
typedef float floats __attribute__((vector_size(sizeof(tl_vector) / 2))); /* as many as that */

/* A tile of HEIGHT x WIDTH sums stays in registers, beside HEIGHT + 1 operands. */
enum {
    LANES = TL_LANES / 2,
    HEIGHT = TL_REGISTERS == 32 ? 4 : 3,
    WIDTH = TL_REGISTERS == 32 ? 6 : 4
};

/* A reader takes a short stretch of each row in turn. Rows lie in different pages, where the
 * processor does not look ahead, so the same stretch of a later row is fetched meanwhile. */
enum { ROWS_AHEAD = 2 };

/* One row of a scaled matrix, from some column on. */
typedef struct {
    const void *items;
    tl_dtype dtype;
    size_t step, ahead; /* in items: to the next column, and to what is worth fetching */
    double offset, scale, mean;
    const double *col_offset, *col_scale;
} stretch;

TL_INLINE stretch stretch_of(const tl_scaled *x, size_t row, size_t first) {
    const size_t own_rows = x->values.shape.extent[0];
    const tl_tensor *part = row < own_rows ? &x->values : &x->appended;
    const size_t start =
        (row < own_rows ? row : row - own_rows) * part->stride[0] + first * part->stride[1];
    return (stretch){.items = (const char *)part->data + start * tl_dtype_size(part->dtype),
                     .dtype = part->dtype,
                     .step = part->stride[1],
                     .ahead = ROWS_AHEAD * part->stride[0],
                     .offset = x->row_offset ? x->row_offset[row] : 0,
                     .scale = x->row_scale ? x->row_scale[row] : 1,
                     .mean = x->row_mean ? x->row_mean[row] : 0,
                     .col_offset = x->col_offset ? x->col_offset + first : NULL,
                     .col_scale = x->col_scale ? x->col_scale + first : NULL};
}

TL_INLINE doubles load(const double *from) {
    doubles v;
    memcpy(&v, from, sizeof v);
    return v;
}

/* Written lane by lane, this becomes one instruction; gcc 12 splits __builtin_convertvector. */
TL_INLINE doubles load_widened(const float *from) {
    doubles v;
    TL_UNROLL
    for (size_t lane = 0; lane < LANES; lane++)
        v[lane] = from[lane];
    return v;
}

/* `count` <= LANES items of either type; the other lanes are 0. */
TL_INLINE doubles gather(const void *items, tl_dtype dtype, size_t first, size_t step,
                         size_t count) {
    if (step == 1 && count == LANES)
        return dtype == TL_FLOAT32 ? load_widened((const float *)items + first)
                                   : load((const double *)items + first);
    double lanes[LANES] = {0};
    for (size_t i = 0; i < count; i++)
        lanes[i] = dtype == TL_FLOAT32 ? ((const float *)items)[(first + i) * step]
                                       : ((const double *)items)[(first + i) * step];
    return load(lanes);
}

/* `count` <= LANES scaled items. All readers come here, so all get the same bits. */
TL_INLINE doubles scaled_at(const stretch *s, size_t i, size_t count) {
    const doubles none = {0};
    const doubles raw = gather(s->items, s->dtype, i, s->step, count);
    const doubles offsets = s->col_offset ? gather(s->col_offset, TL_FLOAT64, i, 1, count) : none;
    doubles v = (raw - s->offset) * s->scale - offsets;
    if (s->col_scale)
        v *= gather(s->col_scale, TL_FLOAT64, i, 1, count);
    return v - s->mean;
}

/* Whether it is a stretch of a recording's frame, the case that is worth a loop of its own. */
TL_INLINE bool is_usual(const stretch *s) {
    return s->dtype == TL_FLOAT32 && s->step == 1 && !s->col_scale;
}

TL_INLINE void put(doubles v, size_t count, double gain, tl_dtype dtype, void *out, size_t i) {
    if (dtype == TL_FLOAT64) {
        memcpy((double *)out + i, &v, count * sizeof(double));
    } else {
        const floats narrow = __builtin_convertvector(v * gain, floats);
        memcpy((float *)out + i, &narrow, count * sizeof(float));
    }
}

TL_INLINE void read_as(stretch s, size_t count, double gain, tl_dtype dtype, void *out) {
    size_t i = 0;
    if (is_usual(&s))
        for (; i + 2 * LANES <= count; i += 2 * LANES) {
            tl_fetch_ahead((const float *)s.items + i, s.ahead);
            put(scaled_at(&s, i, LANES), LANES, gain, dtype, out, i);
            put(scaled_at(&s, i + LANES, LANES), LANES, gain, dtype, out, i + LANES);
        }
    for (; i + LANES <= count; i += LANES)
        put(scaled_at(&s, i, LANES), LANES, gain, dtype, out, i);
    if (i < count)
        put(scaled_at(&s, i, count - i), count - i, gain, dtype, out, i);
}

static void read_row(const tl_scaled *x, size_t row, size_t first, size_t count, double *out) {
    read_as(stretch_of(x, row, first), count, 1, TL_FLOAT64, out);
}

static void read_narrow(const tl_scaled *x, size_t row, size_t first, size_t count, double gain,
                        float *out) {
    read_as(stretch_of(x, row, first), count, gain, TL_FLOAT32, out);
}

TL_INLINE double sum_lanes(doubles v) {
    typedef double pair __attribute__((vector_size(2 * sizeof(double))));
    pair sum = {v[0], v[1]};
    TL_UNROLL
    for (int lane = 2; lane < LANES; lane += 2)
        sum += (pair){v[lane], v[lane + 1]};
    return sum[0] + sum[1];
}

enum { WAYS = 4 }; /* independent sums, which hide the latency of an addition */

static void sum_moments(const tl_scaled *x, size_t row, double origin, double sums[2]) {
    enum { ITEMS_AHEAD = 1024 };
    const stretch s = stretch_of(x, row, 0);
    const size_t count = tl_scaled_cols(x);
    doubles gaps[WAYS] = {0}, squares[WAYS] = {0};
    size_t i = 0;
    for (; is_usual(&s) && i + WAYS * LANES <= count; i += WAYS * LANES) {
        TL_UNROLL
        for (size_t way = 0; way < WAYS; way++) {
            if (way % 2 == 0)
                tl_fetch_ahead((const float *)s.items + i + way * LANES, ITEMS_AHEAD);
            const doubles gap = scaled_at(&s, i + way * LANES, LANES) - origin;
            gaps[way] += gap;
            squares[way] += gap * gap;
        }
    }
    for (; i + LANES <= count; i += LANES) {
        const doubles gap = scaled_at(&s, i, LANES) - origin;
        gaps[0] += gap;
        squares[0] += gap * gap;
    }
    sums[0] = sum_lanes((gaps[0] + gaps[1]) + (gaps[2] + gaps[3]));
    sums[1] = sum_lanes((squares[0] + squares[1]) + (squares[2] + squares[3]));
    for (; i < count; i++) {
        const double gap = scaled_at(&s, i, 1)[0] - origin;
        sums[0] += gap;
        sums[1] += gap * gap;
    }
}

static double dot(const double *a, const float *b, size_t count) {
    doubles sums[WAYS] = {0};
    size_t i = 0;
    for (; i + WAYS * LANES <= count; i += WAYS * LANES) {
        TL_UNROLL
        for (size_t way = 0; way < WAYS; way++)
            sums[way] += load(a + i + way * LANES) * load_widened(b + i + way * LANES);
    }
    double sum = sum_lanes((sums[0] + sums[1]) + (sums[2] + sums[3]));
    for (; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Defines the function that adds the products of HEIGHT rows of a with WIDTH rows of b. */
#define DEFINE_ADD_TILE(name, item, vector, load_vector, sum_vector)                               \
    TL_INLINE void name(const char *a, const char *b, size_t depth_bytes, double *sums,            \
                        size_t stride) {                                                           \
        vector tile[HEIGHT][WIDTH] = {0}, left[HEIGHT];                                            \
        for (size_t byte = 0; byte < depth_bytes; byte += sizeof(vector)) {                        \
            TL_UNROLL                                                                              \
            for (size_t i = 0; i < HEIGHT; i++)                                                    \
                left[i] = load_vector((const item *)(a + i * TL_PANEL_STRIDE_BYTES + byte));       \
            TL_UNROLL                                                                              \
            for (size_t j = 0; j < WIDTH; j++) {                                                   \
                const vector right =                                                               \
                    load_vector((const item *)(b + j * TL_PANEL_STRIDE_BYTES + byte));             \
                TL_UNROLL                                                                          \
                for (size_t i = 0; i < HEIGHT; i++)                                                \
                    tile[i][j] += left[i] * right;                                                 \
            }                                                                                      \
        }                                                                                          \
        TL_UNROLL                                                                                  \
        for (size_t i = 0; i < HEIGHT * WIDTH; i++)                                                \
            sums[i / WIDTH * stride + i % WIDTH] += sum_vector(tile[i / WIDTH][i % WIDTH]);        \
    }

DEFINE_ADD_TILE(add_narrow_tile, float, tl_vector, tl_load_once, tl_sum_lanes)
DEFINE_ADD_TILE(add_wide_tile, double, doubles, load, sum_lanes)

static void add_products(tl_panel a, tl_panel b, double *sums, size_t stride) {
    for (size_t j = 0; j < b.rows; j += WIDTH)
        for (size_t i = a.data == b.data ? j - j % HEIGHT : 0; i < a.rows; i += HEIGHT) {
            const char *left = a.data + i * TL_PANEL_STRIDE_BYTES;
            const char *right = b.data + j * TL_PANEL_STRIDE_BYTES;
            if (a.dtype == TL_FLOAT32)
                add_narrow_tile(left, right, a.depth_bytes, sums + i * stride + j, stride);
            else
                add_wide_tile(left, right, a.depth_bytes, sums + i * stride + j, stride);
        }
}

/* TL_BAND_SUMS x VECTORS sums stay in registers while a band's rows go by. */
enum { VECTORS = TL_REGISTERS / 8, COLUMNS = VECTORS * LANES };

/* Takes `count` <= COLUMNS columns from `col` on. With `plain` the stretches are usual ones
 * without a column's offset, and the compiler is told so. */
TL_INLINE void add_weighted_columns(const stretch *band, const tl_band_weights *weights, bool plain,
                                    size_t col, size_t count, tl_matrix sums) {
    doubles tile[TL_BAND_SUMS][VECTORS];
    TL_UNROLL
    for (size_t i = 0; i < TL_BAND_SUMS * VECTORS; i++)
        tile[i / VECTORS][i % VECTORS] =
            load(tl_row(sums, i / VECTORS) + col + i % VECTORS * LANES);
    for (size_t row = 0; row < weights->rows; row++) {
        stretch s = band[row];
        if (plain)
            s.dtype = TL_FLOAT32, s.step = 1, s.col_offset = s.col_scale = NULL;
        TL_UNROLL
        for (size_t v = 0; v < VECTORS; v++) {
            const size_t start = tl_size_min(v * LANES, count);
            if (v % 2 == 0 && is_usual(&s))
                tl_fetch_ahead((const float *)s.items + col + start,
                               s.ahead / ROWS_AHEAD * TL_BAND_ROWS);
            const doubles items = scaled_at(&s, col + start, tl_size_min(LANES, count - start));
            TL_UNROLL
            for (size_t i = 0; i < TL_BAND_SUMS; i++)
                tile[i][v] += weights->of_row[row][i] * items;
        }
    }
    TL_UNROLL
    for (size_t i = 0; i < TL_BAND_SUMS * VECTORS; i++)
        put(tile[i / VECTORS][i % VECTORS], LANES, 1, TL_FLOAT64, tl_row(sums, i / VECTORS),
            col + i % VECTORS * LANES);
}

static void add_weighted(const tl_scaled *x, const tl_band_weights *weights, size_t first,
                         size_t count, tl_matrix sums) {
    stretch band[TL_BAND_ROWS];
    bool plain = true;
    for (size_t row = 0; row < weights->rows; row++) {
        band[row] = stretch_of(x, weights->first_row + row, first);
        plain = plain && is_usual(&band[row]) && !band[row].col_offset;
    }
    size_t col = 0;
    for (; plain && col + COLUMNS <= count; col += COLUMNS)
        add_weighted_columns(band, weights, true, col, COLUMNS, sums);
    for (; col + COLUMNS <= count; col += COLUMNS)
        add_weighted_columns(band, weights, false, col, COLUMNS, sums);
    if (col < count)
        add_weighted_columns(band, weights, false, col, count - col, sums);
}

const tl_tile_kernels TL_SIMD_BUILD(tl_tiles) = {read_row, read_narrow,  sum_moments,
                                                 dot,      add_products, add_weighted};
