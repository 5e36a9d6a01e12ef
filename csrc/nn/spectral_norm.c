#include "nn/spectral_norm.h"

#include <math.h>
#include <string.h>

#include "linalg/matrix.h"

static const double TINY = 1e-12;

static void scale_to_unit_length(double *x, size_t count) {
    const double scale = 1 / fmax(sqrt(tl_dot(x, x, count)), TINY);
    for (size_t i = 0; i < count; i++)
        x[i] *= scale;
}

void tl_spectral_iterate(tl_matrix weight, double *u, double *v) {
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

double tl_spectral_sigma(tl_matrix weight, const double *u, const double *v) {
    double sigma = 0;
    for (size_t row = 0; row < weight.rows; row++)
        sigma += u[row] * tl_dot(weight.data + row * weight.cols, v, weight.cols);
    return fabs(sigma) < TINY ? TINY : sigma;
}

void tl_spectral_backward(tl_matrix weight, const double *u, const double *v, double sigma,
                          double *gradient) {
    const double inverse = 1 / sigma;
    const double through_sigma = tl_dot(gradient, weight.data, weight.rows * weight.cols) * inverse;
    for (size_t row = 0; row < weight.rows; row++, gradient += weight.cols) {
        const double along = through_sigma * u[row];
        for (size_t col = 0; col < weight.cols; col++)
            gradient[col] = (gradient[col] - along * v[col]) * inverse;
    }
}
