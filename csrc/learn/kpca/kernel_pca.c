#include "learn/kpca/kernel_pca.h"

#include <math.h>
#include <string.h>

#include "learn/kpca/exact.h"
#include "learn/kpca/nystrom.h"
#include "learn/kpca/sums.h"
#include "linalg/cached_product.h"
#include "linalg/matrix.h"
#include "linalg/product.h"
#include "linalg/sign.h"

/* The rank of a Nystrom approximation is its number of landmarks, plus one for the constant. Beyond
 * MOST_RANK, the Cholesky factorisation, which cannot be interrupted, takes too long. */
enum { LEAST_STEP = 128, STEP_PER_COMPONENT = 4, MOST_RANK = 3072 };

/* With more features than this, one tile, which cannot be interrupted, takes too long. */
enum { MOST_FEATURES = 100000 };

/* The kernel is split, as nystrom.h describes, if the features' moments take no more than half the
 * memory of float32 samples. */
enum { SAMPLES_PER_FEATURE_TO_SPLIT = 4 };

/* Components beyond those asked for are refined too, since close ones may yet change places. */
enum { SPARE_COMPONENTS = 2 };

/* The largest relative residual that counts as converged. The residual bounds an eigenvalue's
 * relative error, and is usually one and a half times that error. */
static const double TOLERANCE = 0.008;

/* The most float32 multiply-adds that a further attempt may take, unless the caller asks for the
 * exact solution: ten or twenty seconds' worth. */
static const double MOST_WORK = 1.5e12;

typedef struct {
    tl_kernel_problem problem;
    tl_landmarks landmarks;
    size_t components; /* asked for; with landmarks, the scores have SPARE_COMPONENTS more */
    tl_matrix scores;
    double missed; /* the fraction of K's trace outside the landmarks' span */
    tl_kernel_fit *fit;
} solver;

static double work_per_operation(const solver *s) {
    return s->problem.precision == TL_FLOAT32 ? 1 : 3;
}

static double landmark_work(const solver *s, size_t rank) {
    const double features = (double)tl_kernel_samples_features(&s->problem.pilot.samples);
    const double coordinates = (double)rank + (s->problem.splits ? features : 0);
    return work_per_operation(s) * (double)s->scores.cols *
           ((double)rank * (3 * features + (double)rank / 2) + coordinates * coordinates / 2);
}

static double exact_work(const solver *s) {
    enum { USUAL_PASSES = 10, OTHER_WORK_PER_PAIR = 50 };
    const size_t features = tl_kernel_samples_features(&s->problem.pilot.samples);
    return work_per_operation(s) * USUAL_PASSES * pow((double)s->scores.cols, 2) *
           (double)(features + OTHER_WORK_PER_PAIR);
}

/* How many leading eigenvalues exceed `share` times the largest that the kernel matrix could
 * have. */
static size_t count_above(const solver *s, double share) {
    const double scale = s->problem.center ? s->problem.pilot.scale : 1;
    const double least = (double)s->scores.cols * (share * scale + 1e-14);
    size_t count = 0;
    while (count < s->scores.rows && s->fit->model.eigenvalues[count] > least)
        count++;
    return count;
}

/* Moves on to float64 if float32's rounding would show in the last component. */
static bool raise_precision(solver *s) {
    if (s->problem.precision == TL_FLOAT64 || count_above(s, 1e-4) >= s->components)
        return false;
    s->problem.precision = TL_FLOAT64;
    return true;
}

static void scale_component(const tl_kernel_model *model, size_t c, double factor) {
    tl_scale(tl_row(model->weights, c), factor, model->weights.cols);
    if (model->slopes.data)
        tl_scale(tl_row(model->slopes, c), factor, model->slopes.cols);
}

/* Computes the scores and the biases from the rest of the model. Components that are
 * only rounding error are set to 0. */
static tl_status score(tl_context *ctx, const solver *s) {
    const tl_kernel_model *model = &s->fit->model;
    const tl_matrix weights = model->weights, scores = s->scores;
    s->fit->rank = count_above(s, 1e-12);
    for (size_t c = s->fit->rank; c < scores.rows; c++) {
        model->eigenvalues[c] = 0;
        scale_component(model, c, 0);
    }
    TL_TRY(tl_kernel_sums(ctx, "scores", model, &s->problem.pilot.samples, s->problem.precision,
                          scores));
    for (size_t c = 0; c < scores.rows; c++)
        if (s->problem.center) {
            model->biases[c] = -tl_remove_mean(tl_row(scores, c), scores.cols);
        } else {
            model->biases[c] = tl_total(tl_row(weights, c), weights.cols);
            tl_shift(tl_row(scores, c), model->biases[c], scores.cols);
        }
    return TL_OK;
}

/* Solves with the whole kernel matrix, starting from the scores of any earlier Nystrom fit. */
static tl_status solve_exactly(tl_context *ctx, solver *s) {
    tl_kernel_model *model = &s->fit->model;
    const tl_matrix guesses = tl_row_block(s->scores, 0, s->fit->rank);
    TL_SCRATCH_MATRIX(ctx, weights, s->components, s->scores.cols);
    s->scores.rows = s->components;
    model->points = s->problem.pilot.samples;
    model->weights = weights, model->slopes = (tl_matrix){0};
    if (s->fit->landmarks == 0)
        s->problem.precision = TL_FLOAT64;
    else
        raise_precision(s);
    TL_TRY(tl_kernel_exact(ctx, &s->problem, guesses, model));
    for (size_t c = 0; c < weights.rows && model->eigenvalues[c] > 0; c++) {
        double *row = tl_row(weights, c);
        if (s->problem.center)
            tl_remove_mean(row, weights.cols);
        tl_scale(row, 1 / sqrt(model->eigenvalues[c]), weights.cols);
    }
    s->fit->landmarks = 0, s->fit->residual = 0, s->fit->converged = true;
    return score(ctx, s);
}

static tl_status fit_landmarks(tl_context *ctx, solver *s) {
    tl_kernel_model *model = &s->fit->model;
    TL_SCRATCH_MATRIX(ctx, weights, s->scores.rows, s->landmarks.centres.cols);
    TL_SCRATCH_MATRIX(ctx, slopes, s->scores.rows, s->landmarks.centres.rows);
    s->fit->landmarks = weights.cols;
    model->points = tl_kernel_samples_like(s->landmarks.samples, s->landmarks.centres);
    model->weights = weights, model->slopes = s->problem.splits ? slopes : (tl_matrix){0};
    TL_TRY(tl_nystrom(ctx, &s->problem, &s->landmarks, model, &s->missed));
    return score(ctx, s);
}

/* Whether a larger component than the last one found may have been missed. A small residual shows
 * that the components are eigenvectors, but not that they are the leading ones. A few samples
 * outside the landmarks' span could form a larger one, as happens with a very narrow kernel. */
static bool may_hide_components(const solver *s) {
    enum { HANDFUL = 8 };
    return s->missed > 1e-9 * s->problem.pilot.scale + 1e-12 &&
           s->fit->model.eigenvalues[s->components - 1] < HANDFUL * s->missed;
}

static tl_status check(tl_context *ctx, solver *s) {
    tl_kernel_fit *fit = s->fit;
    const tl_matrix asked = tl_row_block(s->scores, 0, tl_size_min(fit->rank, s->components));
    if (may_hide_components(s))
        fit->residual = 1;
    else
        TL_TRY(tl_kernel_residual(ctx, &s->problem, &s->landmarks, asked, fit->model.eigenvalues,
                                  &fit->residual));
    fit->converged = fit->residual <= TOLERANCE;
    return TL_OK;
}

static tl_status fit_and_check(tl_context *ctx, solver *s) {
    TL_TRY(fit_landmarks(ctx, s));
    TL_TRY(check(ctx, s));
    /* Higher precision cannot help while the landmarks miss much of the trace. */
    if (s->fit->converged || s->missed > 1e-3 * s->problem.pilot.scale || !raise_precision(s))
        return TL_OK;
    TL_TRY(fit_landmarks(ctx, s));
    return check(ctx, s);
}

/* Adds landmarks up to `rank`, clustered by the current scores. If that has been tried already
 * (`refined`), half of the new ones are clustered in the input space instead. */
static tl_status add_landmarks(tl_context *ctx, solver *s, size_t rank, bool refined) {
    if (s->fit->rank == 0)
        return tl_landmarks_grow(ctx, &s->landmarks, rank - 1);
    if (refined)
        TL_TRY(tl_landmarks_grow(ctx, &s->landmarks, (s->fit->landmarks + rank) / 2));
    return tl_landmarks_refine(ctx, &s->landmarks, tl_row_block(s->scores, 0, s->fit->rank),
                               rank - 1);
}

/* The rank for the next attempt, or `rank` itself if the limits allow no useful increase. */
static size_t next_rank(const solver *s, size_t rank, bool refined) {
    const double growth = refined ? fmin(fmax(1.25 * s->fit->residual / TOLERANCE, 1.5), 3) : 1.5;
    size_t next =
        tl_size_min(tl_size_round_up((size_t)(growth * (double)rank), TL_STRIP), MOST_RANK);
    while (next > rank && landmark_work(s, next) > MOST_WORK)
        next -= TL_STRIP;
    return 4 * next >= 5 * rank ? next : rank;
}

static tl_status solve(tl_context *ctx, solver *s, bool exact) {
    const size_t step =
        tl_size_round_up(tl_size_max(LEAST_STEP, STEP_PER_COMPONENT * s->scores.rows), TL_STRIP);
    if (s->scores.cols <= 4 * step) /* the second attempt would use half of the samples */
        return solve_exactly(ctx, s);
    TL_TRY(tl_landmarks_grow(ctx, &s->landmarks, step - 1));
    TL_TRY(fit_landmarks(ctx, s));
    TL_TRY(check(ctx, s));
    if (s->fit->converged)
        return exact ? solve_exactly(ctx, s) : TL_OK;
    for (size_t round = 0, rank = 2 * step;; round++) {
        TL_TRY(add_landmarks(ctx, s, rank, round > 1));
        TL_TRY(fit_and_check(ctx, s));
        if (exact)
            return solve_exactly(ctx, s);
        if (s->fit->converged)
            return TL_OK;
        const size_t next = next_rank(s, rank, round > 0);
        if (next == rank)
            return exact_work(s) <= MOST_WORK ? solve_exactly(ctx, s) : TL_OK;
        /* Another Nystrom attempt may fail and need a costlier one, so its cost is tripled for the
         * comparison with the exact solver. */
        if (s->scores.cols <= 2 * next || exact_work(s) <= 3 * landmark_work(s, next))
            return solve_exactly(ctx, s);
        rank = next;
    }
}

static tl_status orient(tl_context *ctx, const tl_kernel_model *model, tl_matrix scores) {
    TL_SCRATCH(ctx, double, signs, scores.rows);
    TL_TRY(tl_orient(ctx, tl_matrix_view(scores), signs));
    for (size_t c = 0; c < scores.rows; c++) {
        scale_component(model, c, signs[c]);
        model->biases[c] *= signs[c];
    }
    return TL_OK;
}

tl_status tl_kernel_pca(tl_context *ctx, const tl_scaled *x, tl_kernel_options options,
                        tl_matrix scores, tl_kernel_fit *fit) {
    if (tl_scaled_rows(x) > MOST_FEATURES)
        return TL_FAIL(ctx, "a sample may have at most %d values, got %zu", MOST_FEATURES,
                       tl_scaled_rows(x));
    if (scores.rows > scores.cols)
        return TL_FAIL(ctx, "components must be at most %zu, the number of samples, got %zu",
                       scores.cols, scores.rows);
    tl_kernel_pilot pilot;
    TL_TRY(tl_run_kernel_pilot(ctx, x, options.width, &pilot));
    TL_SCRATCH_MATRIX(ctx, all_scores, scores.rows + SPARE_COMPONENTS, scores.cols);
    TL_SCRATCH(ctx, double, biases, all_scores.rows);
    TL_SCRATCH(ctx, double, eigenvalues, all_scores.rows);
    TL_SCRATCH(ctx, int32_t, nearest, scores.cols);
    *fit = (tl_kernel_fit){.model = {.biases = biases, .eigenvalues = eigenvalues},
                           .origin = pilot.samples.values.row_mean,
                           .tau = pilot.tau};
    solver s = {
        .problem = {.pilot = pilot,
                    .center = options.center,
                    .splits = tl_scaled_rows(x) <= scores.cols / SAMPLES_PER_FEATURE_TO_SPLIT,
                    .precision = x->values.dtype},
        .landmarks = {.samples = &pilot.samples,
                      .nearest = nearest,
                      .distances = pilot.squares,
                      .random = tl_random_start(options.seed, 0)},
        .components = scores.rows,
        .scores = all_scores,
        .fit = fit};
    TL_TRY(solve(ctx, &s, options.exact));
    fit->model.weights.rows = fit->model.slopes.rows = scores.rows;
    fit->rank = tl_size_min(fit->rank, scores.rows);
    memcpy(scores.data, all_scores.data, scores.rows * scores.cols * sizeof(double));
    return orient(ctx, &fit->model, scores);
}

tl_status tl_kernel_transform(tl_context *ctx, const tl_kernel_model *model,
                              const tl_kernel_samples *samples, tl_matrix scores) {
    TL_TRY(tl_kernel_sums(ctx, "scores", model, samples, TL_FLOAT64, scores));
    for (size_t c = 0; c < scores.rows; c++)
        tl_shift(tl_row(scores, c), model->biases[c], scores.cols);
    return TL_OK;
}
