/* Measures how far a camera has moved, by the surface's own texture. */
#pragma once

#include "prepare/readings.h"

/* Where a frame's content lies, to the right of the reference's and below it, in pixels. A variance
 * is INFINITY where the frame says nothing. */
typedef struct {
    double x, y, x_variance, y_variance;
} tl_frame_shift;

/* A run of frames whose mean is measured as one picture. */
typedef struct {
    size_t first, count;
} tl_frame_run;

/* reference: an early frame, which shows the surface and not yet what lies under it.
 * runs:      [count], leading away from it, as the search in each starts from the one before.
 * measured:  [rows, cols], 0 where the values are only filled in.
 * shifts:    [count]. */
tl_status tl_measure_motion(tl_context *ctx, const tl_reel *reel, tl_matrix32 reference,
                            const tl_frame_run *runs, size_t count, const float *measured,
                            tl_frame_shift *shifts);
