/* The vector kernels of the SNGAN that visit each item once (see planes.h). Unless a function says
 * otherwise, `count` is whole vectors and takes in the margins, whose zeros do no harm. */
#pragma once

#include "base/simd.h"
#include "nn/adam.h"
#include "nn/planes.h"

enum { TL_PLANE_BATCH = 5 };

/* With t = scale x + shift: t where that is positive, and slope t elsewhere. */
typedef struct {
    float scale, shift, slope;
} tl_ramp;

#define TL_IDENTITY_RAMP ((tl_ramp){1, 0, 1})

/* The gradient by x is of_gradient g + of_input x + constant, where g is that by t. */
typedef struct {
    float of_gradient, of_input, constant;
} tl_ramp_return;

typedef struct {
    /* Passes one channel through the ramp and into another layout of the same image size.
     * At most one of the layouts is split. */
    void (*regroup)(const tl_planes *from, const float *x, tl_ramp ramp, const tl_planes *to,
                    float *y);
    /* Adds the sums of x and of x^2 to sums[0] and sums[1]. */
    void (*add_moments)(const float *x, size_t count, double sums[2]);
    /* Adds the sums of g and of g x, where g is the gradient by t. */
    void (*add_ramp_sums)(const float *x, const float *d_y, size_t count, tl_ramp ramp,
                          double sums[2]);
    /* Replaces x by the gradient by x. */
    void (*return_through_ramp)(float *x, const float *d_y, const float *mask, size_t count,
                                tl_ramp ramp, tl_ramp_return back);
    /* x = tanh(x + bias) */
    void (*squash)(float *x, float bias, const float *mask, size_t count);
    /* Replaces y = tanh(x) by the gradient by x, after adding weight (y - target) to d_y.
     * Adds the sums of that gradient and of (y - target)^2. */
    void (*return_through_squash)(float *y, const float *d_y, const float *target, float weight,
                                  size_t count, double sums[2]);
    double (*dot)(const float *x, const float *y, size_t count);
    /* The rest take any count. y += weight x; and Adam's update. */
    void (*add_scaled)(float *y, float weight, const float *x, size_t count);
    void (*adam)(const tl_adam *adam, const float *gradient, size_t count, float *value,
                 float *mean, float *square);
    /* One input x of a dense layer, and its row of weights; y and d_y are [batch, count].
     * y += x weight; and Adam's update by the gradient x . d_y, which is never stored. */
    void (*dense_forward)(const float x[TL_PLANE_BATCH], const float *weight, size_t count,
                          float *y);
    void (*dense_update)(const tl_adam *adam, const float x[TL_PLANE_BATCH], const float *d_y,
                         size_t count, float *value, float *mean, float *square);
} tl_plane_map_kernels;

TL_SIMD_DECLARE(tl_plane_map_kernels, tl_plane_maps);
