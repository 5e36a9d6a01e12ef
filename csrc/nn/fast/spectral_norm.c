#include "nn/fast/spectral_norm.h"

#include <math.h>

#include "nn/fast/maps.h"
#include "nn/fast/thin.h"
#include "nn/spectral_norm.h"

static tl_matrix32 row_of(float *items, size_t count) {
    return (tl_matrix32){items, 1, count};
}

static double dot(float *a, float *b, size_t count) {
    float product;
    TL_SIMD_SELECT(tl_thin)->dots(row_of(a, count), row_of(b, count), &product, 1);
    return product;
}

/* y = x / divisor */
static void divide(const float *x, size_t count, double divisor, float *y) {
    TL_SIMD_SELECT(tl_maps)->scale(x, count, (float)(1 / divisor), y);
}

/* Returns whether the vector has a length. */
static bool scale_to_unit_length(float *x, size_t count) {
    double squares = dot(x, x, count);
    if (isinf(squares)) { /* float32 holds the squares of its items only up to 2^64 */
        divide(x, count, 0x1p80, x);
        squares = dot(x, x, count);
    }
    divide(x, count, fmax(sqrt(squares), TL_SPECTRAL_TINY), x);
    return squares != 0;
}

tl_status tl_fast_spectral_forward(tl_context *ctx, tl_matrix32 weight, float *u, float *v,
                                   bool iterate, float *normalized, double *sigma) {
    const tl_thin_kernels *thin = TL_SIMD_SELECT(tl_thin);
    TL_SCRATCH(ctx, float, weight_v, weight.rows);
    if (iterate) {
        thin->mix(u, 0, 1, weight, false, row_of(v, weight.cols));
        iterate = scale_to_unit_length(v, weight.cols); /* a u of zeros would never recover */
    }
    thin->dots(row_of(v, weight.cols), weight, weight_v, weight.rows);
    if (iterate) {
        double squares = 0;
        for (size_t row = 0; row < weight.rows; row++)
            squares += (double)weight_v[row] * weight_v[row];
        divide(weight_v, weight.rows, fmax(sqrt(squares), TL_SPECTRAL_TINY), u);
    }
    double sum = 0;
    for (size_t row = 0; row < weight.rows; row++)
        sum += (double)u[row] * weight_v[row];
    *sigma = fabs(sum) < TL_SPECTRAL_TINY ? TL_SPECTRAL_TINY : sum;
    divide(weight.data, weight.rows * weight.cols, *sigma, normalized);
    return TL_OK;
}

void tl_fast_spectral_backward(tl_matrix32 normalized, const float *u, const float *v, double sigma,
                               float *d_normalized, float *d_weight) {
    const size_t cols = normalized.cols, count = normalized.rows * cols;
    const double through_sigma = dot(d_normalized, normalized.data, count);
    TL_SIMD_SELECT(tl_maps)->blend(d_weight, 1, (float)(1 / sigma), d_normalized, count);
    for (size_t row = 0; row < normalized.rows; row++)
        TL_SIMD_SELECT(tl_maps)->blend(d_weight + row * cols, 1,
                                       (float)(-through_sigma * u[row] / sigma), v, cols);
}
