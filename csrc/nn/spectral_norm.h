/* Spectral normalisation (Miyato et al., 2018): a layer uses weight / sigma, where
 * sigma = u' weight v estimates the largest singular value. u: [rows]; v: [cols]. */
#pragma once

#include "base/array.h"

/* One power iteration: v from u, then u from v, both of length 1. */
void tl_spectral_iterate(tl_matrix weight, double *u, double *v);

/* Never below 1e-12, so that a weight of zeros stays zeros. */
double tl_spectral_sigma(tl_matrix weight, const double *u, const double *v);

/* Turns the gradient by weight / sigma into the gradient by weight, with u and v held fixed. */
void tl_spectral_backward(tl_matrix weight, const double *u, const double *v, double sigma,
                          double *gradient);
