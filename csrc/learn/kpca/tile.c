#include "learn/kpca/tile.h"

#include <math.h>

#include "base/size.h"
#include "linalg/cached_product.h"
#include "linalg/product.h"

/* |x|^2 + |y|^2 - 2 x.y loses digits where x and y are both far from the origin. Up to this squared
 * norm, float32 still gives the kernel to about 1e-5. */
static const double FLOAT32_MAX_SQUARED_NORM = 128;

/* Beyond this squared norm the height is taken as 0, so that no product of it is subnormal, and
 * slow. The linear part is below 1e-13 there. */
static const double FARTHEST_LINEAR = 64;

static tl_status make_tile(tl_context *ctx, const tl_kernel_samples *samples, tl_tile *tile) {
    const size_t most = tl_size_min(TL_TILE, tl_kernel_samples_count(samples));
    const size_t stride = tl_size_round_up(most, TL_STRIP) + (TL_TILE_STRIDE - TL_TILE);
    const tl_shape shape = TL_SHAPE(tl_kernel_samples_features(samples), stride);
    TL_SCRATCH(ctx, double, wide, tl_shape_count(shape));
    TL_SCRATCH(ctx, float, narrow, tl_shape_count(shape));
    *tile = (tl_tile){.as = {[TL_FLOAT32].values = tl_tensor_dense(narrow, TL_FLOAT32, shape),
                             [TL_FLOAT64].values = tl_tensor_dense(wide, TL_FLOAT64, shape)}};
    return TL_OK;
}

static tl_status make_space(tl_context *ctx, const tl_kernel_samples *points,
                            const tl_kernel_samples *samples, tl_tile_space *space) {
    TL_SCRATCH(ctx, double, block, tl_size_mul(TL_TILE, TL_TILE_STRIDE));
    TL_SCRATCH(ctx, double, spare, tl_size_mul(TL_TILE, TL_TILE_STRIDE));
    space->block = block, space->spare = spare;
    TL_TRY(make_tile(ctx, points, &space->points));
    return make_tile(ctx, samples, &space->samples);
}

tl_tile_space *tl_tile_spaces(tl_context *ctx, const tl_kernel_samples *points,
                              const tl_kernel_samples *samples) {
    tl_tile_space *spaces = tl_scratch(ctx, ctx->threads, sizeof *spaces);
    for (size_t worker = 0; spaces && worker < ctx->threads; worker++)
        if (make_space(ctx, points, samples, &spaces[worker]) != TL_OK)
            return NULL;
    return spaces;
}

void tl_tile_load(tl_tile *tile, const tl_kernel_samples *samples, size_t first) {
    if (tile->source == samples && tile->first == first)
        return;
    tile->source = samples, tile->first = first;
    tile->count = tl_size_min(TL_TILE, tl_kernel_samples_count(samples) - first);
    tile->width = tl_size_round_up(tile->count, TL_STRIP);
    tile->as[TL_FLOAT32].filled = tile->as[TL_FLOAT64].filled = false;
}

tl_tensor tl_tile_rows(const tl_tile_space *space, void *memory, tl_dtype dtype, size_t rows) {
    return (tl_tensor){memory, dtype, TL_SHAPE(rows, space->samples.width), {TL_TILE_STRIDE, 1}};
}

const tl_tile_copy *tl_tile_as(tl_tile *tile, tl_dtype dtype) {
    const tl_gaussian_kernels *kernels = TL_SIMD_SELECT(tl_gaussian_table);
    tl_tile_copy *copy = &tile->as[dtype];
    if (!copy->filled) {
        copy->values.shape.extent[1] = tile->width;
        (dtype == TL_FLOAT32 ? kernels->fill32 : kernels->fill64)(tile);
        for (size_t i = 0; i < tile->width; i++)
            copy->heights[i] = copy->squares[i] < FARTHEST_LINEAR ? exp(-copy->squares[i] / 2) : 0;
        copy->filled = true;
    }
    return copy;
}

static bool suits_float32(tl_tile *tile) {
    const double *squares = tl_tile_as(tile, TL_FLOAT32)->squares;
    bool near = true;
    for (size_t i = 0; i < tile->count; i++)
        near &= squares[i] <= FLOAT32_MAX_SQUARED_NORM;
    return near;
}

void tl_tile_products(tl_tile_space *space, const tl_tensor *out) {
    const tl_tensor points = tl_transposed(tl_tensor_slice(
        &tl_tile_as(&space->points, out->dtype)->values, 1, 0, space->points.count));
    tl_cached_product(&points, &tl_tile_as(&space->samples, out->dtype)->values, out);
}

static void kernel_in_own_type(tl_tile_space *space, tl_kernel_part part, const tl_tensor *out) {
    const tl_gaussian_kernels *kernels = TL_SIMD_SELECT(tl_gaussian_table);
    tl_tile_products(space, out);
    (out->dtype == TL_FLOAT32 ? kernels->finish32 : kernels->finish64)(space, part, out);
}

void tl_tile_kernel(tl_tile_space *space, tl_kernel_part part, const tl_tensor *out) {
    if (out->dtype == TL_FLOAT64 || suits_float32(&space->points) ||
        suits_float32(&space->samples)) {
        kernel_in_own_type(space, part, out);
        return;
    }
    const tl_tensor wide = tl_tile_rows(space, space->spare, TL_FLOAT64, space->points.count);
    kernel_in_own_type(space, part, &wide);
    for (size_t row = 0; row < space->points.count; row++)
        for (size_t i = 0; i < space->samples.width; i++)
            ((float *)out->data)[row * out->stride[0] + i] =
                (float)space->spare[row * TL_TILE_STRIDE + i];
}
