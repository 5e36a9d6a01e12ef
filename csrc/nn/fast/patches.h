/* The vector kernels of unfolded.h. For each pixel in a band of the coarse side, a patch holds the
 * 3 x 3 fine pixels under it. The patches lie as those pixels do, with a plane for each tap. */
#pragma once

#include "nn/fast/bands.h"

enum { TL_PATCH_SIDE = 3, TL_PATCH = 9 };

typedef struct {
    float *data; /* [TL_PATCH, rows, cols], with at least a vector's room after each plane */
    size_t rows, cols;
    size_t step; /* floats from one plane to the next */
} tl_patches;

/* The last two each take one coarse channel, and prefetch as much of it again for the next band. */
typedef struct {
    /* `fine` is the first patch's top left, among padded rows that are `pitch` floats apart. It
     * reads up to two vectors past each. */
    void (*unfold)(const float *fine, size_t pitch, size_t stride, tl_patches patches);
    /* coarse = leaky ReLU of (weights . patch + bias) */
    void (*weigh)(tl_patches patches, const float weights[TL_PATCH], float bias, float slope,
                  float *coarse);
    /* Adds the sum of each patch times its coarse pixel, of which the first is at `start`. */
    void (*correlate)(tl_patches patches, tl_side coarse, size_t start, float sums[TL_PATCH]);
} tl_patch_kernels;

TL_SIMD_DECLARE(tl_patch_kernels, tl_patch_table);
