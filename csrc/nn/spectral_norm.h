/* Spectral normalisation (Miyato et al., 2018): a layer uses weight / sigma, where
 * sigma = u' weight v estimates the largest singular value.
 *
 * A weight is a tensor of any type and strides, read as the matrix [outputs, the rest].
 * u: [outputs]; v: [the rest]. The work is done in float64, unless fast/spectral_norm.h serves. */
#pragma once

#include "base/context.h"
#include "base/tensor.h"

/* The least length or sigma that is divided by. */
#define TL_SPECTRAL_TINY 1e-12

/* With `iterate`, one power iteration first renews v from u, and u from v. Sigma is never below
 * 1e-12, so that a weight of zeros stays zeros. */
tl_status tl_spectral_forward(tl_context *ctx, const tl_tensor *weight, const tl_tensor *u,
                              const tl_tensor *v, bool iterate, const tl_tensor *normalized,
                              double *sigma);

/* From the gradient by the normalised weight, adds to that by the weight. u and v are held fixed.
 */
tl_status tl_spectral_backward(tl_context *ctx, const tl_tensor *normalized, const tl_tensor *u,
                               const tl_tensor *v, double sigma, const tl_tensor *d_normalized,
                               const tl_tensor *d_weight);
