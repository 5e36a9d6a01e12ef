#include "learn/kpca/exact.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/statistics.h"
#include "learn/kpca/sums.h"
#include "linalg/matrix.h"
#include "linalg/spectral/eigsh.h"

/* The eigensolver's block has SPARE_VECTORS more than are asked for. They cost little beside
 * computing the kernel, and speed convergence. */
enum { SPARE_VECTORS = 12, MOST_PASSES = 500, CHECKED_ROWS = 128 };

typedef struct {
    const tl_kernel_problem *problem;
    size_t passes;
} kernel_operator;

/* Multiplies by the kernel matrix K, centred if asked. The tiles give K - 11'. Centring removes 11'
 * anyway; without centring its product is added back. */
static tl_status apply_kernel(tl_context *ctx, void *data, tl_matrix in, tl_matrix out) {
    kernel_operator *kernel = data;
    const tl_kernel_problem *problem = kernel->problem;
    const tl_kernel_samples *samples = &problem->pilot.samples;
    char stage[48];
    snprintf(stage, sizeof stage, "kernel, pass %zu", ++kernel->passes);
    TL_SCRATCH_MATRIX(ctx, weights, in.rows, in.cols);
    memcpy(weights.data, in.data, in.rows * in.cols * sizeof(double));
    for (size_t row = 0; problem->center && row < in.rows; row++)
        tl_remove_mean(tl_row(weights, row), in.cols);
    const tl_kernel_model product = {.points = *samples, .weights = weights};
    TL_TRY(tl_kernel_sums(ctx, stage, &product, samples, problem->precision, out));
    for (size_t row = 0; row < in.rows; row++)
        if (problem->center)
            tl_remove_mean(tl_row(out, row), in.cols);
        else
            tl_shift(tl_row(out, row), tl_total(tl_row(in, row), in.cols), in.cols);
    return TL_OK;
}

tl_status tl_kernel_exact(tl_context *ctx, const tl_kernel_problem *problem, tl_matrix guesses,
                          const tl_kernel_model *model) {
    const tl_eigsh_options options = {.block = model->weights.rows + SPARE_VECTORS,
                                      .tolerance = problem->precision == TL_FLOAT32 ? 1e-6 : 1e-12,
                                      .max_iterations = MOST_PASSES,
                                      .start = guesses};
    tl_eigsh_report report;
    return tl_eigsh(ctx, (tl_operator){apply_kernel, &(kernel_operator){problem, 0}}, options,
                    model->eigenvalues, model->weights, &report);
}

/* The weights with which rows of K are sampled. A third of the total is uniform, a third follows
 * the squared scores, and a third the distance from the landmarks. */
static void row_weights(const tl_landmarks *landmarks, tl_matrix scores, const double *eigenvalues,
                        double *weights) {
    const tl_moments far = tl_moments_of(landmarks->distances, scores.cols);
    const double mean_square = far.mean * far.mean + far.deviation * far.deviation;
    for (size_t i = 0; i < scores.cols; i++) {
        const double distance = landmarks->distances[i];
        weights[i] = 1 + (mean_square > 0 ? distance * distance / mean_square : 0);
    }
    for (size_t c = 0; c < scores.rows; c++) {
        const double share = (double)scores.cols / ((double)scores.rows * eigenvalues[c]);
        for (size_t i = 0; i < scores.cols; i++)
            weights[i] += share * tl_row(scores, c)[i] * tl_row(scores, c)[i];
    }
}

/* Estimates the norm of a vector, less its mean if `center`, from an importance sample of its
 * items. Item i has the weight importance[i]. */
static double estimate_length(const double *items, const double *importance, bool center) {
    const double mean =
        center ? tl_dot(items, importance, CHECKED_ROWS) / tl_total(importance, CHECKED_ROWS) : 0;
    double square = 0;
    for (size_t i = 0; i < CHECKED_ROWS; i++)
        square += importance[i] * (items[i] - mean) * (items[i] - mean);
    return sqrt(square);
}

tl_status tl_kernel_residual(tl_context *ctx, const tl_kernel_problem *problem,
                             tl_landmarks *landmarks, tl_matrix scores, const double *eigenvalues,
                             double *residual) {
    const tl_kernel_samples *samples = &problem->pilot.samples;
    const tl_block *mark = tl_mark(ctx);
    TL_SCRATCH(ctx, double, weights, scores.cols);
    TL_SCRATCH_MATRIX(ctx, rows, tl_kernel_samples_features(samples), CHECKED_ROWS);
    TL_SCRATCH_MATRIX(ctx, products, scores.rows, CHECKED_ROWS);
    size_t chosen[CHECKED_ROWS];
    double importance[CHECKED_ROWS];
    row_weights(landmarks, scores, eigenvalues, weights);
    const double total =
        tl_kernel_samples_draw(weights, scores.cols, &landmarks->random, chosen, CHECKED_ROWS);
    for (size_t i = 0; i < CHECKED_ROWS; i++)
        importance[i] = total / (CHECKED_ROWS * weights[chosen[i]]);
    TL_TRY(tl_kernel_samples_gather(ctx, samples, chosen, rows));
    const tl_kernel_samples checked = tl_kernel_samples_like(samples, rows);
    const tl_kernel_model product = {.points = *samples, .weights = scores};
    TL_TRY(tl_kernel_sums(ctx, "checking", &product, &checked, problem->precision, products));
    *residual = 0;
    for (size_t c = 0; c < scores.rows; c++) {
        double *errors = tl_row(products, c);
        tl_shift(errors, tl_total(tl_row(scores, c), scores.cols), CHECKED_ROWS);
        for (size_t i = 0; i < CHECKED_ROWS; i++)
            errors[i] -= eigenvalues[c] * tl_row(scores, c)[chosen[i]];
        const double length = estimate_length(errors, importance, problem->center);
        if (isnan(length))
            return TL_FAIL(ctx, "the samples must stay finite while they are in use");
        *residual = fmax(*residual, length / pow(eigenvalues[c], 1.5));
    }
    tl_release(ctx, mark);
    return TL_OK;
}
