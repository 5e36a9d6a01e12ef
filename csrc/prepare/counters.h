/* The test of faults.c for pixels that hold a frame counter, a time stamp or other telemetry. */
#pragma once

#include "prepare/readings.h"

/* quantum: the least change that the values can show. counters: [rows, cols]. */
tl_status tl_find_counters(tl_context *ctx, const tl_reel *reel, tl_frame_list frames,
                           float quantum, bool *counters);
