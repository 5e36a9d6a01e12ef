#include "nn/adam.h"

#include <math.h>

tl_adam tl_adam_at(double rate, double beta1, double beta2, uint64_t step) {
    const double mean_bias = 1 - pow(beta1, (double)step);
    const double root_square_bias = sqrt(1 - pow(beta2, (double)step));
    return (tl_adam){beta1, beta2, rate * root_square_bias / mean_bias, 1e-8 * root_square_bias};
}

void tl_adam_update(const tl_adam *adam, const double *gradient, size_t count, double *value,
                    double *mean, double *square) {
    for (size_t i = 0; i < count; i++) {
        mean[i] = adam->beta1 * mean[i] + (1 - adam->beta1) * gradient[i];
        square[i] = adam->beta2 * square[i] + (1 - adam->beta2) * gradient[i] * gradient[i];
        value[i] -= adam->rate * mean[i] / (sqrt(square[i]) + adam->epsilon);
    }
}
