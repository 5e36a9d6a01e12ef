/* Batch normalisation (Ioffe and Szegedy, 2015), with PyTorch's constants and running statistics.
 */
#pragma once

#include "base/context.h"

#define TL_BATCH_NORM_EPSILON 1e-5

/* x and y are [batch, channels, pixels]; the rest are [channels]. */
typedef struct {
    size_t batch, channels, pixels;
    bool training; /* use the batch's statistics and update the running ones; else use those */
    const double *x, *gain, *bias;
    double *running_mean, *running_variance;
    double *mean, *variance; /* those used: written by forward, read by backward */
} tl_batch_norm;

tl_status tl_batch_norm_forward(tl_context *ctx, const tl_batch_norm *layer, double *y);

tl_status tl_batch_norm_backward(tl_context *ctx, const tl_batch_norm *layer, const double *d_y,
                                 double *d_x, double *d_gain, double *d_bias);

/* A running statistic after one more batch. */
static inline double tl_batch_norm_blend(double running, double batch) {
    return 0.9 * running + 0.1 * batch;
}

/* The running variance follows the unbiased estimate. */
static inline double tl_batch_norm_unbiased(double variance, double count) {
    return count > 1 ? variance * count / (count - 1) : variance;
}
