/* Gets the few images that stand for a recording ready for detection. */
#pragma once

#include "base/array.h"
#include "base/context.h"

/* Masks here are [rows, cols], 1 on the part and 0 elsewhere. */

/* Takes out of the part what the flash hardly heated, and the rim that is mixed with it.
 * rise: [rows, cols], in any unit. */
tl_status tl_keep_heated(tl_context *ctx, tl_matrix32 rise, float *part);

/* In place: takes pixels that are not finite out of the part, gives each image a mean of 0 and a
 * deviation of at most 1 on the part and the value 0 off it, and replaces lone pixels that behave
 * unlike their neighbours.
 * features:  at most TL_MAX_FEATURES images.
 * noisiness: [rows, cols], out: the noise round each pixel over the typical noise; at least 1. */
tl_status tl_clean_features(tl_context *ctx, tl_stack features, float *part, float *noisiness);
