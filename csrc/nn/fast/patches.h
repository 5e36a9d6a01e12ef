/* The vector kernels of unfolded.h. For each pixel in some rows of the coarse side, a patch holds
 * the 3 x 3 fine pixels under it. The patches lie as those pixels do, with a plane for each tap. */
#pragma once

#include "nn/fast/bands.h"

enum { TL_PATCH_SIDE = 3, TL_PATCH = 9 };

typedef struct {
    float *data; /* [TL_PATCH, rows, cols], with at least a vector's room after each plane */
    size_t rows, cols;
    size_t step; /* floats from one plane to the next */
} tl_patches;

/* `start` is the place of the first patch's pixel, counted from the coarse side's first. The
 * kernels that take one channel prefetch as much of it again, for the patches that follow. Their
 * calls are so short that copying structures for them would take a tenth of the time. */
typedef struct {
    /* `fine` is the first patch's top left, among padded rows that are `pitch` floats apart. It
     * reads up to two vectors past each. */
    void (*unfold)(const float *fine, size_t pitch, size_t stride, tl_patches patches);
    /* The transpose, which adds to those rows. It spoils each up to a whole vector of patches. */
    void (*fold)(float *fine, size_t pitch, size_t stride, tl_patches patches);
    /* One coarse channel = leaky ReLU of (weights . patch + bias) */
    void (*weigh)(const tl_patches *patches, const float weights[TL_PATCH], float bias, float slope,
                  float *coarse);
    /* The transpose, for all channels: a patch is the sum of its coarse pixels times their weights.
     * weights: [channels, TL_PATCH] */
    void (*spread)(tl_patches patches, const float *weights, const tl_side *coarse, size_t start);
    /* Adds the sum of each patch times its pixel in one coarse channel. */
    void (*correlate)(const tl_patches *patches, const tl_side *coarse, size_t channel,
                      size_t start, float d_weights[TL_PATCH]);
    /* The whole backward pass for a coarse channel that came through a norm, in one loop: `weigh`
     * without a bias or a slope, `correlate`, and add_batch_norm_sums of maps.h. */
    void (*backward)(const tl_patches *patches, const float weights[TL_PATCH],
                     const tl_side *coarse, size_t channel, size_t start, float *d_coarse,
                     float d_weights[TL_PATCH], double norm_sums[2]);
} tl_patch_kernels;

TL_SIMD_DECLARE(tl_patch_kernels, tl_patch_table);
