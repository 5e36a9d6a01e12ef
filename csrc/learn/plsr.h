/* Regression of several targets on centred features, in terms of the samples' inner products
 * K = X X' alone. Each function gives `dual` [targets, samples]; the coefficients are dual X.
 * targets: [targets, samples], one ROW each; they are centred here. */
#pragma once

#include "learn/centered.h"
#include "linalg/spectral/eigsh.h"

/* Partial least squares (PLS2), as by NIPALS run to convergence. *components is the number of
 * latent components asked, and then the number found: fewer if the fit is complete sooner. */
tl_status tl_plsr(tl_context *ctx, const tl_centered *x, tl_matrix targets, size_t *components,
                  tl_matrix dual);

/* The same from a Gram matrix [samples, samples] of samples that need not be centred. */
tl_status tl_plsr_of_gram(tl_context *ctx, tl_matrix gram, tl_matrix targets, size_t *components,
                          tl_matrix dual);

/* Ordinary least squares likewise: of all the best fits, that with the shortest coefficients. */
tl_status tl_ols_of_gram(tl_context *ctx, tl_matrix gram, tl_matrix targets, tl_matrix dual);
