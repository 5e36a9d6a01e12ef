/* The samples are taken in batches, in two parallel loops each. The first computes their
 * coordinates f, one tile of samples per task. The second adds f f' to the moments, one square
 * block per task. Each sum belongs to one task, so the result does not depend on the number of
 * threads. */
#include "learn/kpca/moments.h"

#include <string.h>

#include "base/parallel.h"
#include "learn/kpca/tile.h"
#include "linalg/cached_product.h"
#include "linalg/matrix.h"
#include "linalg/product.h"
#include "linalg/triangular.h"

enum { BATCH = 16 * TL_TILE };

typedef struct {
    const tl_context *ctx;
    const tl_kernel_samples *points, *samples;
    tl_kernel_part part;
    tl_matrix basis, moments;
    tl_tile_space *spaces;
    tl_matrix work;        /* [workers, size x TL_TILE_STRIDE] */
    tl_tensor inverse;     /* of the basis, transposed, in strips: [strips, size, TL_STRIP] */
    tl_tensor coordinates; /* [those strips and any linear ones, BATCH, TL_STRIP] */
    size_t first, count;   /* the batch */
} moments_job;

static tl_tensor rows_of_strip(const tl_tensor *strips, size_t strip, size_t first, size_t count) {
    const tl_tensor whole = tl_tensor_select(strips, 0, strip);
    return tl_tensor_slice(&whole, 0, first, count);
}

static void invert_strip(void *argument, size_t strip, size_t worker) {
    const moments_job *job = argument;
    const tl_matrix columns = {tl_row(job->work, worker), job->basis.rows, TL_STRIP};
    memset(columns.data, 0, columns.rows * TL_STRIP * sizeof(double));
    for (size_t i = 0; i < TL_STRIP; i++)
        tl_row(columns, strip * TL_STRIP + i)[i] = 1;
    tl_solve_triangular(TL_LOWER_TRANSPOSED, job->basis, columns);
    const tl_tensor out = tl_tensor_select(&job->inverse, 0, strip);
    tl_tensor_write(&out, 0, columns.rows * TL_STRIP, columns.data);
}

static void place_tile(void *argument, size_t tile, size_t worker) {
    const moments_job *job = argument;
    tl_tile_space *space = &job->spaces[worker];
    tl_tile_load(&space->samples, job->samples, job->first + tile * TL_TILE);
    const tl_tensor kernel =
        tl_tile_rows(space, tl_row(job->work, worker), job->inverse.dtype, job->basis.rows);
    double ones[TL_TILE];
    for (size_t i = 0; i < TL_TILE; i++)
        ones[i] = 1;
    tl_tensor_write(&kernel, 0, space->samples.width, ones);
    for (size_t first = 0; first < tl_kernel_samples_count(job->points); first += TL_TILE) {
        if (tl_poll(job->ctx) != TL_OK)
            return;
        tl_tile_load(&space->points, job->points, first);
        const tl_tensor rows = tl_tensor_slice(&kernel, 0, 1 + first, space->points.count);
        tl_tile_kernel(space, job->part, &rows);
    }
    const tl_tensor by_sample = tl_transposed(tl_tensor_slice(&kernel, 1, 0, space->samples.count));
    const size_t strips = job->inverse.shape.extent[0];
    for (size_t strip = 0; strip < strips; strip++) {
        const size_t depth = (strip + 1) * TL_STRIP; /* the rest of the strip is 0 */
        const tl_tensor a = tl_tensor_slice(&by_sample, 1, 0, depth);
        const tl_tensor b = rows_of_strip(&job->inverse, strip, 0, depth);
        const tl_tensor c =
            rows_of_strip(&job->coordinates, strip, tile * TL_TILE, space->samples.count);
        tl_cached_product(&a, &b, &c);
    }
    for (size_t strip = strips; strip < job->coordinates.shape.extent[0]; strip++) {
        const tl_tensor c =
            rows_of_strip(&job->coordinates, strip, tile * TL_TILE, space->samples.count);
        TL_SIMD_SELECT(tl_gaussian_table)
            ->linear_coordinates(tl_tile_as(&space->samples, c.dtype), (strip - strips) * TL_STRIP,
                                 &c);
    }
}

static void add_square(void *argument, size_t square, size_t worker) {
    const moments_job *job = argument;
    const size_t strips = job->coordinates.shape.extent[0], down = square / strips,
                 across = square % strips;
    if (across > down)
        return;
    const tl_tensor a = tl_transposed(rows_of_strip(&job->coordinates, down, 0, job->count));
    const tl_tensor b = rows_of_strip(&job->coordinates, across, 0, job->count);
    const tl_tensor c =
        tl_tensor_dense(tl_row(job->work, worker), a.dtype, TL_SHAPE(TL_STRIP, TL_STRIP));
    tl_cached_product(&a, &b, &c);
    tl_add_block(&c, TL_STRIP, tl_row(job->moments, down * TL_STRIP) + across * TL_STRIP,
                 job->moments.cols);
}

tl_status tl_kernel_moments(tl_context *ctx, const tl_kernel_problem *problem,
                            const tl_kernel_samples *points, tl_matrix basis, tl_matrix moments) {
    const tl_kernel_samples *samples = &problem->pilot.samples;
    const tl_dtype precision = problem->precision;
    const size_t size = basis.rows, total = tl_kernel_samples_count(samples);
    const size_t strips = size / TL_STRIP, all_strips = moments.rows / TL_STRIP;
    const tl_block *mark = tl_mark(ctx);
    TL_SCRATCH_MATRIX(ctx, work, ctx->threads, size * TL_TILE_STRIDE);
    TL_SCRATCH(ctx, char, inverse, tl_size_mul(size * size, tl_dtype_size(precision)));
    TL_SCRATCH(ctx, char, coordinates, tl_size_mul(moments.rows * BATCH, tl_dtype_size(precision)));
    moments_job job = {
        .ctx = ctx,
        .points = points,
        .samples = samples,
        .part = problem->splits ? TL_KERNEL_REST : TL_WHOLE_KERNEL,
        .basis = basis,
        .moments = moments,
        .spaces = tl_tile_spaces(ctx, points, samples),
        .work = work,
        .inverse = tl_tensor_dense(inverse, precision, TL_SHAPE(strips, size, TL_STRIP)),
        .coordinates =
            tl_tensor_dense(coordinates, precision, TL_SHAPE(all_strips, BATCH, TL_STRIP))};
    if (!job.spaces)
        return TL_FAILED;
    TL_TRY(tl_parallel(ctx, strips, invert_strip, &job));
    memset(moments.data, 0, moments.rows * moments.cols * sizeof(double));
    for (; job.first < total; job.first += BATCH) {
        job.count = tl_size_min(BATCH, total - job.first);
        TL_TRY(tl_parallel(ctx, tl_size_blocks(job.count, TL_TILE), place_tile, &job));
        TL_TRY(tl_parallel(ctx, all_strips * all_strips, add_square, &job));
        TL_TRY(tl_progress(ctx, "landmarks", job.first + job.count, total));
    }
    for (size_t i = 0; i < moments.rows && tl_poll(ctx) == TL_OK; i++)
        for (size_t j = 0; j < i; j++)
            tl_row(moments, j)[i] = tl_row(moments, i)[j];
    tl_release(ctx, mark);
    return tl_poll(ctx);
}
