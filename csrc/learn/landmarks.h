/* Landmarks for Nystrom's method: the centres of clusters of the samples (Zhang, Tsang and Kwok,
 * 2008). A centre has its members' noise averaged out, so it does the work of several samples. */
#pragma once

#include <stdint.h>

#include "learn/samples.h"

typedef struct {
    const tl_samples *samples;
    tl_matrix centres; /* [features, count]; none at first */
    double *members;    /* [centres]: how many samples are nearest to each */
    float *distances;   /* [samples]: squared, with the gain, to the nearest seed or the origin */
    tl_random random;
} tl_landmarks;

/* Adds seeds until there are `count`, and moves each to the mean of the samples nearest to it.
 * Most seeds are drawn by squared distance from the earlier ones, as in k-means++; the others are
 * the farthest samples, so that a small group apart from the rest has a landmark of its own.
 * The new centres are in scratch memory. */
tl_status tl_landmarks_grow(tl_context *ctx, tl_landmarks *landmarks, size_t count);
