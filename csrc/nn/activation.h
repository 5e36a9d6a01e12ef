/* Activations of `count` items. Each gives its values and its derivatives, so that the backward
 * pass is one multiplication. */
#pragma once

#include <stddef.h>

/* x where it is positive, and slope x elsewhere; a slope of 0 is ReLU. */
void tl_leaky_relu(const double *x, size_t count, double slope, double *y, double *derivative);

void tl_tanh(const double *x, size_t count, double *y, double *derivative);
