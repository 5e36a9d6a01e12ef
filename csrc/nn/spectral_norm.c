#include "nn/spectral_norm.h"

#include <math.h>
#include <string.h>

static const double TINY = 1e-12;

static double dot(const double *a, const double *b, size_t count) {
    enum { WAYS = 8 }; /* independent sums, which the compiler keeps in vectors */
    double sums[WAYS] = {0}, sum = 0;
    size_t i = 0;
    for (; i + WAYS <= count; i += WAYS)
        for (size_t way = 0; way < WAYS; way++)
            sums[way] += a[i + way] * b[i + way];
    for (; i < count; i++)
        sum += a[i] * b[i];
    for (size_t way = 0; way < WAYS; way++)
        sum += sums[way];
    return sum;
}

static void scale_to_unit_length(double *x, size_t count) {
    const double scale = 1 / fmax(sqrt(dot(x, x, count)), TINY);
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
    if (dot(v, v, weight.cols) == 0)
        return; /* a u of zeros would never recover */
    scale_to_unit_length(v, weight.cols);
    for (size_t row = 0; row < weight.rows; row++)
        u[row] = dot(weight.data + row * weight.cols, v, weight.cols);
    scale_to_unit_length(u, weight.rows);
}

double tl_spectral_sigma(tl_matrix weight, const double *u, const double *v) {
    double sigma = 0;
    for (size_t row = 0; row < weight.rows; row++)
        sigma += u[row] * dot(weight.data + row * weight.cols, v, weight.cols);
    return fabs(sigma) < TINY ? TINY : sigma;
}

void tl_spectral_backward(tl_matrix weight, const double *u, const double *v, double sigma,
                          double *gradient) {
    const double inverse = 1 / sigma;
    const double through_sigma = dot(gradient, weight.data, weight.rows * weight.cols) * inverse;
    for (size_t row = 0; row < weight.rows; row++, gradient += weight.cols) {
        const double along = through_sigma * u[row];
        for (size_t col = 0; col < weight.cols; col++)
            gradient[col] = (gradient[col] - along * v[col]) * inverse;
    }
}
