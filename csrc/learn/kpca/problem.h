/* The input and the output that the solvers of kernel PCA share. */
#pragma once

#include "learn/kpca/pilot.h"

typedef struct {
    tl_kernel_pilot pilot;
    bool center;
    bool splits;        /* Nystrom's method takes the kernel's linear part whole; see nystrom.h */
    tl_dtype precision; /* of the tiles' arithmetic */
} tl_kernel_problem;

/* Component c of a sample x is biases[c] + the sum over j of weights[c, j] (k(point j, x) - 1)
 * + k(origin, x) slopes[c] . x, where x is measured from the origin and has the points' gain. */
typedef struct {
    tl_kernel_samples points;
    tl_matrix weights;   /* [components, points] */
    tl_matrix slopes;    /* [components, features]; without data if there are none */
    double *biases;      /* [components] */
    double *eigenvalues; /* [components], largest first */
} tl_kernel_model;
