/* Sums and shifts of a run of float64 values. */
#pragma once

#include <stddef.h>

static inline double tl_total(const double *values, size_t count) {
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += values[i];
    return total;
}

static inline void tl_shift(double *values, double by, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] += by;
}

/* Returns the mean that it has subtracted. */
static inline double tl_remove_mean(double *values, size_t count) {
    const double mean = tl_total(values, count) / (double)count;
    tl_shift(values, -mean, count);
    return mean;
}
