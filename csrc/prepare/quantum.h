/* The step to which a recording's values were rounded, by the camera or by an export. */
#pragma once

#include "prepare/readings.h"

/* quantum: 0 if the values show none that is coarser than float32 itself. */
tl_status tl_find_quantum(tl_context *ctx, const tl_reel *reel, double *quantum);
