/* Finds the sound area and its background together, since each is needed to see the other. */
#pragma once

#include "thermal/anomaly.h"

typedef struct {
    tl_stack residuals; /* the features less their background, not smoothed; 0 off the part */
    float *sound;       /* [rows, cols], 1 or 0 */
    size_t degree;      /* of the surface that the sound area needed */
} tl_sound_area;

/* Pixels are judged after smoothing by `sigma`. Reports progress. */
tl_status tl_fit_sound_area(tl_context *ctx, tl_features features, double sigma,
                            tl_sound_area *out);
