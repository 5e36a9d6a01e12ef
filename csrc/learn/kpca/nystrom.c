/* The coordinates are computed as B^-1 (1, k - 1), where B = [1 0; e L] and e is about the mean of
 * k - 1. The first of them is then 1, so that the second moments hold the sums too, and the others
 * are L^-1 (k - 1 - e): nearly centred, so that centring them cancels no digits. */
#include "learn/kpca/nystrom.h"

#include <float.h>
#include <string.h>

#include "learn/kpca/moments.h"
#include "learn/kpca/tile.h"
#include "linalg/cached_product.h"
#include "linalg/matrix.h"
#include "linalg/spectral/eigsh.h"
#include "linalg/triangular.h"

/* Fills `among` from its second row and column on with that part of the kernel between the
 * landmarks, less 1. */
static tl_status landmark_kernel(tl_context *ctx, const tl_kernel_samples *points,
                                 tl_kernel_part part, tl_matrix among) {
    tl_tile_space *space = tl_tile_spaces(ctx, points, points);
    if (!space)
        return TL_FAILED;
    for (size_t row = 0; row < tl_kernel_samples_count(points); row += TL_TILE)
        for (size_t col = 0; col < tl_kernel_samples_count(points); col += TL_TILE) {
            tl_tile_load(&space->points, points, row);
            tl_tile_load(&space->samples, points, col);
            const tl_tensor tile =
                tl_tile_rows(space, space->block, TL_FLOAT64, space->points.count);
            tl_tile_kernel(space, part, &tile);
            for (size_t i = 0; i < space->points.count; i++)
                memcpy(tl_row(among, 1 + row + i) + 1 + col,
                       (double *)tile.data + i * TL_TILE_STRIDE,
                       space->samples.count * sizeof(double));
            TL_TRY(tl_poll(ctx));
        }
    return TL_OK;
}

/* The amount added to the diagonal of the landmarks' kernel matrix. It keeps nearly dependent
 * landmarks from magnifying the rounding error of the tiles. */
static double jitter(const tl_kernel_problem *problem, size_t landmarks) {
    const double own_rounding =
        DBL_EPSILON * ((double)landmarks + 16 * problem->pilot.max_squared_norm);
    return own_rounding + problem->pilot.scale * (problem->precision == TL_FLOAT32 ? 1e-6 : 1e-12);
}

/* Fills `basis` with B, the Cholesky factor of [1 e'; e K + e e'], and `level` with (0, e). */
static tl_status factor_basis(tl_context *ctx, const tl_kernel_problem *problem,
                              const tl_landmarks *landmarks, const tl_kernel_samples *points,
                              tl_matrix basis, double *level) {
    const tl_block *mark = tl_mark(ctx);
    const size_t count = tl_kernel_samples_count(points);
    TL_TRY(landmark_kernel(ctx, points, problem->splits ? TL_KERNEL_REST : TL_WHOLE_KERNEL, basis));
    tl_release(ctx, mark);
    level[0] = 0;
    tl_row(basis, 0)[0] = 1;
    for (size_t i = 1; i <= count; i++) {
        double *row = tl_row(basis, i);
        row[0] = level[i] = tl_dot(row + 1, landmarks->members, count) /
                            (double)tl_kernel_samples_count(landmarks->samples);
        for (size_t j = 1; j <= i; j++)
            row[j] += 1 + level[i] * level[j];
        row[i] += jitter(problem, count);
    }
    if (!tl_cholesky(basis))
        return TL_FAIL(ctx, "rounding has spoilt the kernel among the landmarks; try another tau");
    return tl_poll(ctx);
}

/* Turns the second moments of the coordinates, in place, into their scatter matrix, whose first row
 * and column are 0. `offset` holds the true coordinates less the computed ones, and is overwritten.
 * Returns the fraction of the kernel's trace that lies within the landmarks' span. */
static double to_scatter(tl_matrix moments, double *offset, bool center) {
    const double count = tl_row(moments, 0)[0], *sums = tl_row(moments, 0);
    double *means = offset, captured = 0;
    for (size_t i = 1; i < moments.rows; i++)
        means[i] += sums[i] / count;
    for (size_t i = 1; i < moments.rows; i++) {
        double *row = tl_row(moments, i);
        tl_add_scaled(row + 1, -sums[i] / count, sums + 1, moments.cols - 1);
        captured += row[i] / count + means[i] * means[i];
        if (!center)
            tl_add_scaled(row + 1, count * means[i], means + 1, moments.cols - 1);
        row[0] = 0;
    }
    memset(moments.data, 0, moments.cols * sizeof(double));
    return captured;
}

/* The weights were found for the kernel's rest, and the model takes the whole kernel, so the
 * landmarks' own linear parts come off the slopes. */
static tl_status subtract_linear_parts(tl_context *ctx, const tl_kernel_model *model) {
    tl_tile_space *space = tl_tile_spaces(ctx, &model->points, &model->points);
    if (!space)
        return TL_FAILED;
    for (size_t first = 0; first < model->weights.cols; first += TL_TILE) {
        tl_tile_load(&space->points, &model->points, first);
        const tl_tile_copy *points = tl_tile_as(&space->points, TL_FLOAT64);
        for (size_t c = 0; c < model->slopes.rows; c++) {
            double weights[TL_TILE];
            for (size_t j = 0; j < space->points.count; j++)
                weights[j] = tl_row(model->weights, c)[first + j] * points->heights[j];
            for (size_t f = 0; f < model->slopes.cols; f++)
                tl_row(model->slopes, c)[f] -=
                    tl_dot(weights, (double *)points->values.data + f * points->values.stride[0],
                           space->points.count);
            TL_TRY(tl_poll(ctx));
        }
    }
    return TL_OK;
}

tl_status tl_nystrom(tl_context *ctx, const tl_kernel_problem *problem,
                     const tl_landmarks *landmarks, const tl_kernel_model *model, double *missed) {
    const size_t size = model->weights.cols + 1, components = model->weights.rows;
    const size_t linear = problem->splits ? model->slopes.cols : 0;
    const size_t coordinates = size + tl_size_round_up(linear, TL_STRIP);
    const tl_block *mark = tl_mark(ctx);
    TL_SCRATCH_MATRIX(ctx, basis, size, size);
    TL_SCRATCH_MATRIX(ctx, moments, coordinates, coordinates);
    TL_SCRATCH(ctx, double, offset, coordinates);
    TL_SCRATCH_MATRIX(ctx, axes, components, coordinates);
    memset(offset, 0, coordinates * sizeof *offset);
    TL_TRY(factor_basis(ctx, problem, landmarks, &model->points, basis, offset));
    TL_TRY(tl_kernel_moments(ctx, problem, &model->points, basis, moments));
    tl_shift(offset + 1, 1, size - 1);
    tl_solve_triangular(TL_LOWER, basis, (tl_matrix){offset, size, 1});
    *missed = 1 - to_scatter(moments, offset, problem->center);
    TL_TRY(tl_eigsh_matrix(ctx, moments, model->eigenvalues, axes));
    for (size_t c = 0; c < components; c++) {
        tl_solve_triangular(TL_LOWER_TRANSPOSED, basis, (tl_matrix){tl_row(axes, c), size, 1});
        memcpy(tl_row(model->weights, c), tl_row(axes, c) + 1, (size - 1) * sizeof(double));
        if (problem->splits)
            memcpy(tl_row(model->slopes, c), tl_row(axes, c) + size, linear * sizeof(double));
        TL_TRY(tl_poll(ctx));
    }
    if (problem->splits)
        TL_TRY(subtract_linear_parts(ctx, model));
    tl_release(ctx, mark);
    return TL_OK;
}
