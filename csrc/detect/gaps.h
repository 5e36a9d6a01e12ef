/* How far the regions of a label image lie from each other. */
#pragma once

#include "image/regions.h"

/* For each region, the other one whose gap from it plus its own margin is least. A gap runs between
 * the edges of pixels, so it is 0 for regions that touch.
 * margins: [count]. nearest: [count, 2], that sum and the other's label; count is at least 2. */
tl_status tl_nearest_regions(tl_context *ctx, const tl_regions *regions, const double *margins,
                             tl_matrix nearest);
