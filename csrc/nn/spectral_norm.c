#include "nn/spectral_norm.h"

#include <math.h>
#include <string.h>

#include "linalg/matrix.h"
#include "nn/fast/spectral_norm.h"
#include "nn/fast/thin.h"

static void scale_to_unit_length(double *x, size_t count) {
    const double scale = 1 / fmax(sqrt(tl_dot(x, x, count)), TL_SPECTRAL_TINY);
    for (size_t i = 0; i < count; i++)
        x[i] *= scale;
}

static void power_iteration(tl_matrix weight, double *u, double *v) {
    memset(v, 0, weight.cols * sizeof *v);
    for (size_t row = 0; row < weight.rows; row++) {
        const double along = u[row];
        for (size_t col = 0; col < weight.cols; col++)
            v[col] += along * weight.data[row * weight.cols + col];
    }
    if (tl_dot(v, v, weight.cols) == 0)
        return; /* a u of zeros would never recover */
    scale_to_unit_length(v, weight.cols);
    for (size_t row = 0; row < weight.rows; row++)
        u[row] = tl_dot(weight.data + row * weight.cols, v, weight.cols);
    scale_to_unit_length(u, weight.rows);
}

static double sigma_of(tl_matrix weight, const double *u, const double *v) {
    double sigma = 0;
    for (size_t row = 0; row < weight.rows; row++)
        sigma += u[row] * tl_dot(weight.data + row * weight.cols, v, weight.cols);
    return fabs(sigma) < TL_SPECTRAL_TINY ? TL_SPECTRAL_TINY : sigma;
}

/* A float64 copy of a tensor, with a row for each item of its first axis. */
static tl_status widen(tl_context *ctx, const tl_tensor *t, tl_matrix *copy) {
    const size_t count = tl_shape_count(t->shape), rows = t->shape.extent[0];
    TL_SCRATCH(ctx, double, data, count);
    *copy = (tl_matrix){data, rows, count / rows};
    tl_tensor_read(t, 0, count, data);
    return TL_OK;
}

static void write_back(tl_matrix copy, const tl_tensor *t) {
    tl_tensor_write(t, 0, copy.rows * copy.cols, copy.data);
}

static tl_matrix32 as_matrix(const tl_tensor *t) {
    return (tl_matrix32){t->data, t->shape.extent[0],
                         tl_shape_count(t->shape) / t->shape.extent[0]};
}

/* Whether the float32 form serves for these tensors, of which the first is a weight. */
static bool suit_fast_form(const tl_tensor *const tensors[], size_t count) {
    for (size_t i = 0; i < count; i++)
        if (tensors[i]->dtype != TL_FLOAT32 || !tl_tensor_is_dense(tensors[i]))
            return false;
    return as_matrix(tensors[0]).cols >= TL_THIN;
}

tl_status tl_spectral_forward(tl_context *ctx, const tl_tensor *weight, const tl_tensor *u,
                              const tl_tensor *v, bool iterate, const tl_tensor *normalized,
                              double *sigma) {
    if (suit_fast_form((const tl_tensor *[]){weight, u, v, normalized}, 4))
        return tl_fast_spectral_forward(ctx, as_matrix(weight), u->data, v->data, iterate,
                                        normalized->data, sigma);
    tl_matrix matrix, left, right;
    TL_TRY(widen(ctx, weight, &matrix));
    TL_TRY(widen(ctx, u, &left));
    TL_TRY(widen(ctx, v, &right));
    if (iterate) {
        power_iteration(matrix, left.data, right.data);
        write_back(left, u);
        write_back(right, v);
    }
    *sigma = sigma_of(matrix, left.data, right.data);
    const double inverse = 1 / *sigma;
    for (size_t i = 0; i < matrix.rows * matrix.cols; i++)
        matrix.data[i] *= inverse;
    write_back(matrix, normalized);
    return TL_OK;
}

tl_status tl_spectral_backward(tl_context *ctx, const tl_tensor *normalized, const tl_tensor *u,
                               const tl_tensor *v, double sigma, const tl_tensor *d_normalized,
                               const tl_tensor *d_weight) {
    if (suit_fast_form((const tl_tensor *[]){normalized, u, v, d_normalized, d_weight}, 5)) {
        tl_fast_spectral_backward(as_matrix(normalized), u->data, v->data, sigma,
                                  d_normalized->data, d_weight->data);
        return TL_OK;
    }
    tl_matrix matrix, left, right, gradient, total;
    TL_TRY(widen(ctx, normalized, &matrix));
    TL_TRY(widen(ctx, u, &left));
    TL_TRY(widen(ctx, v, &right));
    TL_TRY(widen(ctx, d_normalized, &gradient));
    TL_TRY(widen(ctx, d_weight, &total));
    const double inverse = 1 / sigma;
    const double through_sigma = tl_dot(gradient.data, matrix.data, matrix.rows * matrix.cols);
    for (size_t row = 0; row < matrix.rows; row++) {
        const double along = through_sigma * left.data[row];
        for (size_t col = 0, at = row * matrix.cols; col < matrix.cols; col++)
            total.data[at + col] += (gradient.data[at + col] - along * right.data[col]) * inverse;
    }
    write_back(total, d_weight);
    return TL_OK;
}
