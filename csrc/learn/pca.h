/* Principal component analysis, through the smaller of the two Gram matrices. */
#pragma once

#include "learn/centered.h"

/* The leading eigenpairs of a Gram matrix, as tl_eigsh_matrix gives them. A value that is only
 * rounding is 0, and its axis means nothing. Fails if all are. values: [k]; axes: [k, n]. */
tl_status tl_principal_axes(tl_context *ctx, tl_matrix gram, double *values, tl_matrix axes);

typedef struct {
    tl_matrix components; /* [k, features], unit rows */
    tl_matrix scores;     /* [samples, k] */
    double *variances;    /* [k], of the scores, dividing by the number of samples */
    double total_variance;
} tl_pca_model;

/* Fills the model's arrays. k <= min(samples, features). */
tl_status tl_pca(tl_context *ctx, const tl_centered *x, tl_pca_model *model);
