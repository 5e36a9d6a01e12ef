/* The kernel form of NIPALS (Rannar, Lindgren, Geladi and Wold, J. Chemometrics 8, 1994).
 *
 * With Y the part of the targets not yet explained, NIPALS converges on the weights w = X' u, where
 * u = Y q and q is the leading eigenvector of Y' K Y. The score t is K u less its part along the
 * earlier scores. Keeping d with K d = t beside each score makes the fit a sum, d (t' Y), and
 * X is never deflated. */
#include "learn/plsr.h"

#include <math.h>
#include <string.h>

#include "linalg/gram.h"
#include "linalg/matrix.h"
#include "linalg/orthonormal.h"
#include "linalg/spectral/eigh.h"

typedef struct {
    tl_operator kernel;
    double noise;            /* for a unit u, a value of u' K u below this is only rounding */
    tl_matrix residual;      /* Y: [targets, samples] */
    tl_matrix scores, duals; /* t and d: [components, samples] */
    size_t found;
} regression;

/* Writes u and K u as the next dual and score. */
static tl_status choose_direction(tl_context *ctx, const regression *r) {
    const tl_matrix y = r->residual;
    TL_SCRATCH_MATRIX(ctx, kernel_y, y.rows, y.cols);
    TL_SCRATCH_MATRIX(ctx, covariance, y.rows, y.rows);
    TL_SCRATCH_MATRIX(ctx, q, 1, y.rows);
    const tl_matrix u = tl_row_block(r->duals, r->found, 1),
                    t = tl_row_block(r->scores, r->found, 1);
    double value;
    TL_TRY(r->kernel.apply(ctx, r->kernel.data, y, kernel_y));
    TL_TRY(tl_matrix_product(ctx, TL_A_BT, y, kernel_y, 0, covariance));
    TL_TRY(tl_eigsh_matrix(ctx, covariance, &value, q));
    TL_TRY(tl_matrix_product(ctx, TL_A_B, q, y, 0, u));
    return tl_matrix_product(ctx, TL_A_B, q, kernel_y, 0, t);
}

/* Makes the next score orthonormal to the earlier ones, and does the same sums on its dual. */
static void orthonormalize_score(const regression *r) {
    const size_t n = r->scores.cols;
    double *t = tl_row(r->scores, r->found), *d = tl_row(r->duals, r->found);
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < r->found; i++) {
            const double part = tl_dot(t, tl_row(r->scores, i), n);
            tl_add_scaled(t, -part, tl_row(r->scores, i), n);
            tl_add_scaled(d, -part, tl_row(r->duals, i), n);
        }
    const double length = tl_norm(t, n);
    tl_scale(t, 1 / length, n);
    tl_scale(d, 1 / length, n);
}

/* Adds one component to the fit, unless the features explain nothing more. */
static tl_status add_component(tl_context *ctx, regression *r, tl_matrix dual) {
    const size_t n = dual.cols;
    const double *t = tl_row(r->scores, r->found), *d = tl_row(r->duals, r->found);
    TL_TRY(choose_direction(ctx, r));
    if (!(tl_dot(d, t, n) > r->noise * tl_dot(d, d, n)))
        return TL_OK;
    orthonormalize_score(r);
    for (size_t i = 0; i < dual.rows; i++) {
        const double loading = tl_dot(tl_row(r->residual, i), t, n);
        tl_add_scaled(tl_row(dual, i), loading, d, n);
        tl_add_scaled(tl_row(r->residual, i), -loading, t, n);
    }
    r->found++;
    return tl_project_out(ctx, tl_row_block(r->scores, 0, r->found), r->residual);
}

static tl_status center_rows(tl_context *ctx, tl_matrix rows, tl_matrix centered) {
    TL_SCRATCH(ctx, double, means, rows.rows);
    tl_scaled view = {.values = tl_matrix_view(rows)};
    TL_TRY(tl_scaled_col_moments(ctx, &(tl_scaled){.values = tl_transposed(view.values)}, means,
                                 NULL));
    view.row_offset = means;
    return tl_scaled_copy(ctx, &view, tl_matrix_view(centered));
}

static tl_status regress(tl_context *ctx, tl_operator kernel, double noise, tl_matrix targets,
                         size_t *components, tl_matrix dual) {
    const size_t n = targets.cols, items = targets.rows * n;
    TL_SCRATCH_MATRIX(ctx, residual, targets.rows, n);
    TL_SCRATCH_MATRIX(ctx, scores, *components, n);
    TL_SCRATCH_MATRIX(ctx, duals, *components, n);
    regression r = {kernel, noise, residual, scores, duals, 0};
    double unit;
    TL_TRY(center_rows(ctx, targets, residual));
    TL_TRY(tl_matrix_rescale(ctx, residual, &unit));
    memset(dual.data, 0, items * sizeof(double));
    const double explained = 1e-14 * tl_norm(residual.data, items);
    for (size_t step = 0; step == r.found && step < *components; step++) {
        const tl_block *mark = tl_mark(ctx);
        if (tl_norm(residual.data, items) > explained)
            TL_TRY(add_component(ctx, &r, dual));
        TL_TRY(tl_progress(ctx, "latent components", step + 1, *components));
        tl_release(ctx, mark);
    }
    tl_scale(dual.data, unit, items);
    *components = r.found;
    return TL_OK;
}

/* K u as X (X' u): two passes over X, which lose half as many digits as a Gram matrix would. */
static tl_status multiply_by_samples(tl_context *ctx, void *samples, tl_matrix in, tl_matrix out) {
    const tl_centered *x = samples;
    TL_SCRATCH_MATRIX(ctx, weights, in.rows, tl_scaled_cols(&x->by_sample));
    TL_TRY(tl_scaled_combine(ctx, in, &x->by_sample, tl_matrix_view(weights)));
    return tl_scaled_combine(ctx, weights, &x->by_feature, tl_matrix_view(out));
}

tl_status tl_plsr(tl_context *ctx, const tl_centered *x, tl_matrix targets, size_t *components,
                  tl_matrix dual) {
    const size_t features = tl_scaled_cols(&x->by_sample);
    TL_SCRATCH(ctx, double, means, features);
    TL_SCRATCH(ctx, double, deviations, features);
    TL_TRY(tl_scaled_col_moments(ctx, &x->by_sample, means, deviations));
    const double trace = (double)targets.cols * tl_dot(deviations, deviations, features);
    if (!(trace > 1e-250 && trace < 1e250))
        return TL_FAIL(ctx, "X's deviation must lie between 1e-120 and 1e120; is it constant?");
    tl_centered samples = *x;
    return regress(ctx, (tl_operator){multiply_by_samples, &samples}, 1e-24 * trace, targets,
                   components, dual);
}

/* Centres a copy of the Gram matrix. *noise gets its rounding level, which is taken from the
 * uncentred matrix, since centring shrinks the values but not their errors. */
static tl_status center_gram(tl_context *ctx, tl_matrix gram, tl_matrix centered, double *noise) {
    *noise = 1e-14 * tl_trace(gram);
    TL_TRY(tl_matrix_copy(ctx, tl_matrix_view(gram), centered));
    return tl_gram_center(ctx, centered);
}

tl_status tl_plsr_of_gram(tl_context *ctx, tl_matrix gram, tl_matrix targets, size_t *components,
                          tl_matrix dual) {
    TL_SCRATCH_MATRIX(ctx, centered, gram.rows, gram.rows);
    tl_matrix kernel = centered;
    double noise;
    TL_TRY(center_gram(ctx, gram, kernel, &noise));
    TL_TRY(regress(ctx, tl_operator_of(&kernel), noise, targets, components, dual));
    return center_rows(ctx, dual, dual); /* so that it may be applied to samples as they are */
}

tl_status tl_ols_of_gram(tl_context *ctx, tl_matrix gram, tl_matrix targets, tl_matrix dual) {
    const size_t n = gram.rows;
    TL_SCRATCH_MATRIX(ctx, kernel, n, n);
    TL_SCRATCH_MATRIX(ctx, vectors, n, n);
    TL_SCRATCH_MATRIX(ctx, weights, targets.rows, n);
    TL_SCRATCH(ctx, double, values, n);
    double noise;
    TL_TRY(center_gram(ctx, gram, kernel, &noise));
    TL_TRY(tl_eigh(ctx, kernel, values, vectors));
    TL_TRY(center_rows(ctx, targets, dual));
    TL_TRY(tl_matrix_product(ctx, TL_A_BT, dual, vectors, 0, weights));
    for (size_t i = 0; i < weights.rows; i++)
        for (size_t j = 0; j < n; j++)
            tl_row(weights, i)[j] *= values[j] > noise ? 1 / values[j] : 0;
    TL_TRY(tl_matrix_product(ctx, TL_A_B, weights, vectors, 0, dual));
    return center_rows(ctx, dual, dual);
}
