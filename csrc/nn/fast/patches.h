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

typedef struct {
    float *pixels;  /* from the first patch's on */
    float *weights; /* [TL_PATCH], added to */
    double *sums;   /* [2], added to */
} tl_channel_gradients;

/* `start` is the place of the first patch's pixel in a coarse channel. The kernels that take one
 * such channel prefetch as much of it again, for the patches that follow. */
typedef struct {
    /* `fine` is the first patch's top left, among padded rows that are `pitch` floats apart. It
     * reads up to two vectors past each. */
    void (*unfold)(const float *fine, size_t pitch, size_t stride, tl_patches patches);
    /* The transpose, which adds to those rows. It spoils each up to a whole vector of patches. */
    void (*fold)(float *fine, size_t pitch, size_t stride, tl_patches patches);
    /* One coarse channel = leaky ReLU of (weights . patch + bias) */
    void (*weigh)(tl_patches patches, const float weights[TL_PATCH], float bias, float slope,
                  float *coarse);
    /* The transpose, for all channels: a patch is the sum of its coarse pixels times their weights.
     * weights: [channels, TL_PATCH] */
    void (*spread)(tl_patches patches, const float *weights, tl_side coarse, size_t start);
    /* Adds the sum of each patch times its pixel in the side's first channel. */
    void (*correlate)(tl_patches patches, tl_side coarse, size_t start, float sums[TL_PATCH]);
    /* The whole backward pass for a coarse channel that came through a norm, in one loop: `weigh`
     * without a bias or a slope, `correlate`, and add_batch_norm_sums of maps.h. */
    void (*backward)(tl_patches patches, const float weights[TL_PATCH], tl_side coarse,
                     size_t start, tl_channel_gradients gradients);
} tl_patch_kernels;

TL_SIMD_DECLARE(tl_patch_kernels, tl_patch_table);
