#include "nn/activation.h"

#include <math.h>

void tl_leaky_relu(const double *x, size_t count, double slope, double *y, double *derivative) {
    for (size_t i = 0; i < count; i++) {
        derivative[i] = x[i] > 0 ? 1 : slope;
        y[i] = derivative[i] * x[i] + 0; /* adding 0 turns -0 into 0 */
    }
}

void tl_tanh(const double *x, size_t count, double *y, double *derivative) {
    for (size_t i = 0; i < count; i++) {
        y[i] = tanh(x[i]);
        derivative[i] = 1 - y[i] * y[i];
    }
}
