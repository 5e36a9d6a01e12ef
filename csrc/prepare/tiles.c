/* Each tile of the frame is fitted by a plane, for the lamps and the cooling, by the reference with
 * a gain of its own, by the reference's Laplacian, for more or less blur, and by its two slopes.
 * The slopes' weights are the shift times the gain (Lucas and Kanade, 1981). */
#include "prepare/tiles.h"

#include <math.h>

#include "base/parallel.h"
#include "base/size.h"
#include "image/blur.h"
#include "prepare/tile_sums.h"

enum { SMALLEST_SIDE = 10, TILES_ON_SHORT_SIDE = 7 };

/* Of the picture's variance. It is added to each term's, so that a straight edge can be fitted. */
static const double RIDGE = 1e-9;

tl_tiling tl_tiling_of(size_t rows, size_t cols) {
    const size_t side =
        tl_size_max(SMALLEST_SIDE, 2 * tl_size_min(rows, cols) / (2 * TILES_ON_SHORT_SIDE + 1));
    const size_t across = (cols - tl_size_min(cols, side / 2)) / side;
    const size_t down = (rows - tl_size_min(rows, side / 2)) / side;
    return (tl_tiling){side, (cols - across * side) / 2, (rows - down * side) / 2, across,
                       across * down};
}

static size_t corner_of(const tl_tiled_reference *reference, size_t tile) {
    const tl_tiling *t = &reference->tiling;
    return (t->top + tile / t->across * t->side) * reference->image.cols + t->left +
           tile % t->across * t->side;
}

typedef struct {
    const tl_tiled_reference *reference;
    const float *image; /* the frame, or the mask of what was measured */
    tl_tile_fit *fits;
} tile_job;

static void factor_tile(void *argument, size_t tile, size_t worker) {
    (void)worker;
    const tile_job *job = argument;
    const tl_tiled_reference *reference = job->reference;
    const size_t cols = reference->image.cols, corner = corner_of(reference, tile);
    const float *picture = reference->image.data + corner;
    tl_normal_matrix normal = {0};
    bool measured = true;
    for (size_t y = 0; y < reference->tiling.side; y++)
        for (size_t x = 0; x < reference->tiling.side; x++) {
            double terms[TL_TILE_TERMS];
            tl_tile_terms(picture + y * cols + x, cols, *picture, (int)x, (int)y, terms);
            measured = measured && job->image[corner + y * cols + x] > 0;
#pragma GCC unroll 8
            for (int i = 0; i < TL_TILE_TERMS; i++)
#pragma GCC unroll 8
                for (int j = 0; j <= i; j++)
                    normal.at[i][j] += terms[i] * terms[j];
        }
    const double ridge = RIDGE * normal.at[TL_GAIN][TL_GAIN];
    for (int i = TL_GAIN; i < TL_TILE_TERMS; i++)
        normal.at[i][i] += ridge;
    reference->usable[tile] =
        measured && tl_normal_factor(&normal, TL_TILE_TERMS, 0) == TL_TILE_TERMS;
    reference->factors[tile] = normal;
}

tl_status tl_tile_reference(tl_context *ctx, tl_matrix32 picture, const float *measured,
                            double sigma, tl_tiled_reference *reference) {
    const tl_tiling tiling = tl_tiling_of(picture.rows, picture.cols);
    TL_SCRATCH(ctx, float, blurred, picture.rows *picture.cols);
    TL_SCRATCH(ctx, tl_normal_matrix, factors, tiling.count);
    TL_SCRATCH(ctx, bool, usable, tiling.count);
    *reference =
        (tl_tiled_reference){tiling, {blurred, picture.rows, picture.cols}, factors, usable};
    TL_TRY(tl_blur(ctx, picture, NULL, sigma, reference->image));
    return tl_parallel(ctx, tiling.count, factor_tile, &(tile_job){reference, measured, NULL});
}

/* sums: of the frame times each term. squares: of the frame. */
static tl_tile_fit solve_tile(const tl_normal_matrix *factor, const double *sums, double squares,
                              size_t pixels) {
    double weights[TL_TILE_TERMS], alone[TL_TILE_TERMS], residual = squares;
    tl_normal_solve(factor, TL_TILE_TERMS, sums, weights);
    for (int i = 0; i < TL_TILE_TERMS; i++)
        residual -= weights[i] * sums[i];
    /* In a small tile the Laplacian is much like the picture, so the gain is taken without it. */
    tl_normal_solve(factor, TL_GAIN + 1, sums, alone);
    /* The rows of the Cholesky factor hold what the earlier terms leave of each one. */
    const double gain = alone[TL_GAIN], a = gain * factor->at[TL_SLOPE_X][TL_SLOPE_X];
    const double b = gain * factor->at[TL_SLOPE_Y][TL_SLOPE_X],
                 c = gain * factor->at[TL_SLOPE_Y][TL_SLOPE_Y];
    residual = fmax(residual, RIDGE * squares);
    return (tl_tile_fit){.usable = isnormal(gain) && residual > 0,
                         .x = -weights[TL_SLOPE_X] / gain,
                         .y = -weights[TL_SLOPE_Y] / gain,
                         .information = {a * a, a * b, b * b + c * c},
                         .residual = residual / (double)(pixels - TL_TILE_TERMS),
                         .strength = gain * factor->at[TL_GAIN][TL_GAIN]};
}

static void fit_tile(void *argument, size_t tile, size_t worker) {
    (void)worker;
    const tile_job *job = argument;
    const tl_tiled_reference *reference = job->reference;
    const size_t cols = reference->image.cols, corner = corner_of(reference, tile);
    const size_t side = reference->tiling.side;
    job->fits[tile] = (tl_tile_fit){0};
    if (!reference->usable[tile])
        return;
    const tl_tile_sum_kernels *kernels = TL_SIMD_SELECT(tl_tile_sum_table);
    const tl_tile_sums sums =
        kernels->sum(reference->image.data + corner, job->image + corner, cols, (int)side);
    job->fits[tile] =
        solve_tile(&reference->factors[tile], sums.products, sums.squares, side * side);
}

tl_status tl_fit_tiles(tl_context *ctx, const tl_tiled_reference *reference, const float *frame,
                       tl_tile_fit *fits) {
    return tl_parallel(ctx, reference->tiling.count, fit_tile, &(tile_job){reference, frame, fits});
}
