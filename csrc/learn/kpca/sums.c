#include "learn/kpca/sums.h"

#include <string.h>

#include "base/elementwise.h"
#include "base/size.h"
#include "base/stage.h"
#include "learn/kpca/tile.h"
#include "linalg/cached_product.h"
#include "linalg/product.h"

/* A task is one tile of samples against one share of the points. The points are shared out only
 * where the samples alone would give fewer than LEAST_TASKS. */
enum { LEAST_TASKS = 16 };

typedef struct {
    const tl_context *ctx;
    const tl_kernel_samples *points, *samples;
    tl_tensor weights, slopes; /* in the precision of the tiles */
    size_t shares;
    tl_tile_space *spaces;
    double *parts;  /* [workers, sums, TL_TILE_STRIDE], of either type */
    double *totals; /* [shares, sums, samples] */
} sums_job;

/* part: room for the products. */
static void add_linear_part(const sums_job *job, tl_tile *tile, const tl_tensor *part) {
    const tl_tile_copy *copy = tl_tile_as(tile, part->dtype);
    tl_cached_product(&job->slopes, &copy->values, part);
    double products[TL_TILE];
    for (size_t sum = 0; sum < part->shape.extent[0]; sum++) {
        double *totals = job->totals + sum * tl_kernel_samples_count(job->samples) + tile->first;
        tl_tensor_read(part, sum * tile->width, tile->count, products);
        for (size_t i = 0; i < tile->count; i++)
            totals[i] += copy->heights[i] > 0 ? copy->heights[i] * products[i] : 0;
    }
}

static void sum_share(void *argument, size_t task, size_t worker) {
    const sums_job *job = argument;
    const size_t share = task % job->shares, first = task / job->shares * TL_TILE;
    const size_t sums = job->weights.shape.extent[0], count = tl_kernel_samples_count(job->samples);
    const tl_dtype dtype = job->weights.dtype;
    tl_tile_space *space = &job->spaces[worker];
    tl_tile_load(&space->samples, job->samples, first);
    const tl_tensor part =
        tl_tile_rows(space, job->parts + worker * sums * TL_TILE_STRIDE, dtype, sums);
    if (share == 0 && job->slopes.data)
        add_linear_part(job, &space->samples, &part);
    for (size_t point = share * TL_TILE;
         point < tl_kernel_samples_count(job->points) && tl_poll(job->ctx) == TL_OK;
         point += job->shares * TL_TILE) {
        tl_tile_load(&space->points, job->points, point);
        const tl_tensor kernel = tl_tile_rows(space, space->block, dtype, space->points.count);
        const tl_tensor weights = tl_tensor_slice(&job->weights, 1, point, space->points.count);
        tl_tile_kernel(space, TL_WHOLE_KERNEL, &kernel);
        tl_cached_product(&weights, &kernel, &part);
        tl_add_block(&part, space->samples.count, job->totals + share * sums * count + first,
                     count);
    }
}

static tl_status convert(tl_context *ctx, tl_matrix matrix, tl_dtype precision, tl_tensor *out) {
    TL_SCRATCH(ctx, double, room, tl_size_mul(matrix.rows, matrix.cols));
    const tl_tensor given = tl_matrix_view(matrix);
    *out = tl_tensor_dense(room, precision, given.shape);
    return tl_tensor_map(ctx, TL_COPY, &given, out);
}

tl_status tl_kernel_sums(tl_context *ctx, const char *stage, const tl_kernel_model *model,
                         const tl_kernel_samples *samples, tl_dtype precision, tl_matrix out) {
    const tl_kernel_samples *points = &model->points;
    const tl_block *mark = tl_mark(ctx);
    const size_t tiles = tl_size_blocks(out.cols, TL_TILE), size = out.rows * out.cols;
    const size_t shares = tl_size_min(tl_size_blocks(LEAST_TASKS, tiles),
                                      tl_size_blocks(model->weights.cols, TL_TILE));
    TL_SCRATCH(ctx, double, parts, tl_size_mul(ctx->threads * out.rows, TL_TILE_STRIDE));
    TL_SCRATCH(ctx, double, shared_totals, shares > 1 ? shares * size : 0);
    sums_job job = {.ctx = ctx,
                    .points = points,
                    .samples = samples,
                    .shares = shares,
                    .spaces = tl_tile_spaces(ctx, points, samples),
                    .parts = parts,
                    .totals = shares > 1 ? shared_totals : out.data};
    if (!job.spaces)
        return TL_FAILED;
    TL_TRY(convert(ctx, model->weights, precision, &job.weights));
    if (model->slopes.data)
        TL_TRY(convert(ctx, model->slopes, precision, &job.slopes));
    memset(job.totals, 0, shares * size * sizeof(double));
    TL_TRY(tl_parallel_stage(ctx, stage, tiles * shares, sum_share, &job));
    for (size_t i = 0; shares > 1 && i < size; i++) {
        out.data[i] = 0;
        for (size_t share = 0; share < shares; share++)
            out.data[i] += shared_totals[share * size + i];
    }
    tl_release(ctx, mark);
    return TL_OK;
}
