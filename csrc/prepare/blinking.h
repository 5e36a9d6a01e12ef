/* The test of faults.c that needs every step from one frame to the next. */
#pragma once

#include "prepare/readings.h"

/* quantum: the least change that the values can show. blinking: [rows, cols]. */
tl_status tl_find_blinking(tl_context *ctx, const tl_reel *reel, tl_frame_list frames,
                           float quantum, bool *blinking);
