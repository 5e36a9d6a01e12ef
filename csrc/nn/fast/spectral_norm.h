/* The spectral normalisation of nn/spectral_norm.h in float32, without its copies in float64.
 * The matrices are [outputs, inputs], with at least TL_THIN inputs. u: [outputs]; v: [inputs]. */
#pragma once

#include "base/array.h"
#include "base/context.h"

tl_status tl_fast_spectral_forward(tl_context *ctx, tl_matrix32 weight, float *u, float *v,
                                   bool iterate, float *normalized, double *sigma);

void tl_fast_spectral_backward(tl_matrix32 normalized, const float *u, const float *v, double sigma,
                               float *d_normalized, float *d_weight);
