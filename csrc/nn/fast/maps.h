/* The float32 vector kernels that visit each item once. Every array has `count` items, and an
 * output may be one of the inputs. */
#pragma once

#include "base/simd.h"
#include "nn/adam.h"

/* One channel of batch norm, and the leaky ReLU after it. With c = x - mean:
 *   forward    y = relu(t), where t = scale c + bias
 *   backward   d_x = scale (d_t - offset - tilt c) */
typedef struct {
    float mean, scale, bias, slope, offset, tilt;
} tl_channel_norm;

enum { TL_NORM_FLOATS = sizeof(tl_channel_norm) / sizeof(float) };

typedef struct {
    void (*leaky_relu)(const float *x, size_t count, float slope, float *y);
    void (*tanh)(const float *x, size_t count, float *y);
    /* Each turns the gradient by the output y into that by the input. */
    void (*leaky_relu_backward)(const float *y, size_t count, float slope, float *gradient);
    void (*tanh_backward)(const float *y, size_t count, float *gradient);

    /* Adds the sums of x and of x^2 to sums[0] and sums[1]. */
    void (*add_moments)(const float *x, size_t count, double sums[2]);
    void (*batch_norm)(const float *x, size_t count, tl_channel_norm norm, float *y);
    /* Adds the sums of d_t and of d_t (x - mean). */
    void (*add_batch_norm_sums)(const float *x, const float *d_y, size_t count,
                                tl_channel_norm norm, double sums[2]);
    /* Turns the gradient by y into that by x. */
    void (*batch_norm_backward)(const float *x, size_t count, tl_channel_norm norm,
                                float *gradient);

    /* gradient += scale (x - target). Returns the sum of (x - target)^2. */
    double (*squared_error)(const float *x, const float *target, size_t count, float scale,
                            float *gradient);
    /* y = factor x */
    void (*scale)(const float *x, size_t count, float factor, float *y);
    /* y = keep y + weight x */
    void (*blend)(float *y, float keep, float weight, const float *x, size_t count);
    /* As tl_adam_update in nn/adam.h, for arrays that do not overlap. */
    void (*adam)(const tl_adam *adam, const float *gradient, size_t count, float *value,
                 float *mean, float *square);
} tl_map_kernels;

TL_SIMD_DECLARE(tl_map_kernels, tl_maps);
