/* Losses of one prediction x against its target. */
#pragma once

#include <stddef.h>

typedef enum {
    TL_SQUARED_ERROR, /* (x - target)^2 */
    TL_CROSS_ENTROPY, /* of the logit x against the probability `target` */
    TL_HINGE,         /* max(0, 1 - target x), with targets of 1 and -1 */
    TL_LINEAR_LOSS    /* -target x: the generator's side of the hinge */
} tl_loss;

/* The mean loss over `count` items, and its gradient by each. */
double tl_loss_mean(tl_loss loss, const double *x, const double *target, size_t count,
                    double *gradient);
