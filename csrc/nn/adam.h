/* Adam (Kingma and Ba, 2015). */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* The constants of one step, with the correction of the moments' bias folded in. */
typedef struct {
    double beta1, beta2, rate, epsilon;
} tl_adam;

/* `step` counts from 1. */
tl_adam tl_adam_at(double rate, double beta1, double beta2, uint64_t step);

/* mean and square are the running moments of the gradient. */
void tl_adam_update(const tl_adam *adam, const double *gradient, size_t count, double *value,
                    double *mean, double *square);
