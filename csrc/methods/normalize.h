/* The ways to normalise a recording. The result is a description, applied as tiles are read (see
 * linalg/scaled.h), so that no copy of the recording is made. */
#pragma once

#include "linalg/scaled.h"

typedef enum {
    TL_NORMALIZE_FRAME,     /* each frame to mean 0 and deviation 1 */
    TL_NORMALIZE_PIXEL,     /* each pixel likewise, over time; a constant pixel becomes 0 */
    TL_NORMALIZE_MINMAX,    /* each frame's extremes to 0 and 1; less each pixel's mean over time */
    TL_NORMALIZE_PERCENTILE /* the same from the 0.1 and 99.9 percentiles, without clipping; from
                               the extremes in a frame where those two are equal */
} tl_normalization;

/* "frame", "pixel", "minmax", "percentile", NULL */
extern const char *const tl_normalization_names[];

/* Adds the offsets and scales, in scratch, to x: dense float32 frames of `width` columns, as a
 * matrix [frames, pixels]. Appended frames are generated ones, which share no unit with the others,
 * so every frame is then standardised first.
 * Fails, naming the place, on NaN or infinity, and on a constant frame that it has to scale. */
tl_status tl_normalize(tl_context *ctx, size_t width, tl_normalization how, tl_scaled *x);
