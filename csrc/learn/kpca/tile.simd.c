#include "learn/kpca/tile.h"

#include "base/size.h"
#include "base/vector.h"
#include "linalg/cached_product.h"

enum { WIDE_LANES = TL_LANES / 2 };

typedef double wide_vector __attribute__((vector_size(8 * WIDE_LANES)));
typedef int64_t wide_mask __attribute__((vector_size(8 * WIDE_LANES)));

static void fill32(tl_tile *tile) {
    tl_tile_copy *copy = &tile->as[TL_FLOAT32];
    const size_t count = tile->count, width = tile->width;
    float squares[TL_TILE] = {0};
    for (size_t feature = 0; feature < copy->values.shape.extent[0]; feature++) {
        float *row = (float *)copy->values.data + feature * copy->values.stride[0];
        tl_scaled_read_narrow(&tile->source->values, feature, tile->first, count,
                              tile->source->gain, row);
        memset(row + count, 0, (width - count) * sizeof *row);
        for (size_t i = 0; i < width; i++)
            squares[i] += row[i] * row[i];
    }
    for (size_t i = 0; i < TL_TILE; i++)
        copy->squares[i] = squares[i];
}

static void fill64(tl_tile *tile) {
    tl_tile_copy *copy = &tile->as[TL_FLOAT64];
    const size_t count = tile->count, width = tile->width;
    const double gain = tile->source->gain;
    double squares[TL_TILE] = {0};
    for (size_t feature = 0; feature < copy->values.shape.extent[0]; feature++) {
        double *row = (double *)copy->values.data + feature * copy->values.stride[0];
        tl_scaled_read(&tile->source->values, feature, tile->first, count, row);
        memset(row + count, 0, (width - count) * sizeof *row);
        for (size_t i = 0; i < width; i++) {
            row[i] *= gain;
            squares[i] += row[i] * row[i];
        }
    }
    memcpy(copy->squares, squares, sizeof squares);
}

static void narrow_squares(const tl_tile *tile, float factor, float squares[TL_TILE]) {
    for (size_t i = 0; i < TL_TILE; i++)
        squares[i] = factor * (float)tile->as[TL_FLOAT32].squares[i];
}

/* e^x - 1, by its Taylor series where the subtraction would cancel. */
TL_INLINE tl_vector expm1_narrow(tl_vector x) {
    tl_vector series = x * (1.0F / 720) + 1.0F / 120;
    series = series * x + 1.0F / 24;
    series = series * x + 1.0F / 6;
    series = series * x + 0.5F;
    series = series * x + 1;
    return tl_select(x > -0.25F, series * x, tl_exp(x) - 1);
}

static void finish32(const tl_tile_space *space, tl_kernel_part part, const tl_tensor *products) {
    const tl_tile_copy *points = &space->points.as[TL_FLOAT32];
    float halves[TL_TILE], heights[TL_TILE];
    narrow_squares(&space->samples, 0.5F, halves);
    for (size_t i = 0; i < space->samples.width; i++)
        heights[i] = (float)space->samples.as[TL_FLOAT32].heights[i];
    for (size_t point = 0; point < space->points.count; point++) {
        float *row = (float *)products->data + point * products->stride[0];
        const float half = (float)(points->squares[point] / 2);
        const float height = (float)points->heights[point];
        for (size_t i = 0; i < space->samples.width; i += TL_LANES) {
            const tl_vector dot = tl_load(row + i);
            tl_vector kernel = expm1_narrow(dot - half - tl_load(halves + i));
            if (part == TL_KERNEL_REST)
                kernel -= height * tl_load(heights + i) * dot;
            tl_store(row + i, kernel);
        }
    }
}

/* e^x - 1 = 2^n (e^r - 1) + (2^n - 1), with x = n ln 2 + r. Below -50 it is -1 to the last bit. */
TL_INLINE wide_vector expm1_wide(wide_vector x) {
    static const double inverse_factorials[] = {
        1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320, 1.0 / 5040,
        1.0 / 720,       1.0 / 120,      1.0 / 24,      1.0 / 6,      1.0 / 2,     1};
    const double round_to_whole = 0x1.8p52, ln2 = 0x1.62e42fefa39efp-1;
    const wide_vector lowest = (wide_vector){0} - 50;
    const wide_mask above = x > lowest;
    x = (wide_vector)((above & (wide_mask)x) | (~above & (wide_mask)lowest));
    const wide_vector shifted = x * (1 / ln2) + round_to_whole;
    const wide_vector r = x - (shifted - round_to_whole) * ln2;
    wide_vector series = {0};
    TL_UNROLL
    for (size_t term = 0; term < sizeof inverse_factorials / sizeof(double); term++)
        series = series * r + inverse_factorials[term];
    const wide_vector power = (wide_vector)((((wide_mask)shifted + 1023) & 0x7ff) << 52);
    return power * (series * r) + (power - 1);
}

static void finish64(const tl_tile_space *space, tl_kernel_part part, const tl_tensor *products) {
    const tl_tile_copy *points = &space->points.as[TL_FLOAT64];
    const tl_tile_copy *samples = &space->samples.as[TL_FLOAT64];
    for (size_t point = 0; point < space->points.count; point++) {
        double *row = (double *)products->data + point * products->stride[0];
        for (size_t i = 0; i < space->samples.width; i += WIDE_LANES) {
            wide_vector x, squares, heights;
            memcpy(&x, row + i, sizeof x);
            memcpy(&squares, samples->squares + i, sizeof squares);
            memcpy(&heights, samples->heights + i, sizeof heights);
            wide_vector kernel = expm1_wide(x - (squares + points->squares[point]) / 2);
            if (part == TL_KERNEL_REST)
                kernel -= points->heights[point] * heights * x;
            memcpy(row + i, &kernel, sizeof kernel);
        }
    }
}

static void linear_coordinates(const tl_tile_copy *samples, size_t first, const tl_tensor *out) {
    const size_t count = out->shape.extent[0], stride = samples->values.stride[0];
    const size_t features = tl_size_min(TL_STRIP, samples->values.shape.extent[0] - first);
    if (features < TL_STRIP)
        memset(out->data, 0, count * TL_STRIP * tl_dtype_size(out->dtype));
    for (size_t i = 0; i < count; i++) {
        const size_t from = first * stride + i;
        const double height = samples->heights[i];
        if (out->dtype == TL_FLOAT32)
            for (size_t f = 0; f < features; f++)
                ((float *)out->data)[i * TL_STRIP + f] =
                    (float)height * ((const float *)samples->values.data)[from + f * stride];
        else
            for (size_t f = 0; f < features; f++)
                ((double *)out->data)[i * TL_STRIP + f] =
                    height * ((const double *)samples->values.data)[from + f * stride];
    }
}

static void update_nearest(const tl_tile_space *space, const tl_tensor *products,
                           float *restrict distances, int32_t *restrict nearest) {
    float squares[TL_TILE];
    narrow_squares(&space->samples, 1, squares);
    for (size_t point = 0; point < space->points.count; point++) {
        const float *row = (const float *)products->data + point * products->stride[0];
        const float square = (float)space->points.as[TL_FLOAT32].squares[point];
        const int32_t index = (int32_t)(space->points.first + point);
        for (size_t i = 0; i < space->samples.count; i++) {
            const float distance = squares[i] + square - 2 * row[i];
            const bool nearer = distance < distances[i];
            nearest[i] = nearer ? index : nearest[i];
            distances[i] = nearer ? distance : distances[i];
        }
    }
}

static void column_distances(tl_matrix points, size_t from, size_t count,
                             double *restrict squares) {
    memset(squares, 0, count * sizeof *squares);
    for (size_t feature = 0; feature < points.rows; feature++) {
        const double *row = points.data + feature * points.cols;
        for (size_t i = 0; i < count; i++)
            squares[i] += (row[i] - row[from]) * (row[i] - row[from]);
    }
}

const tl_gaussian_kernels TL_SIMD_BUILD(tl_gaussian_table) = {
    fill32, fill64, finish32, finish64, linear_coordinates, update_nearest, column_distances};
