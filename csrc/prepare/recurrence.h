/* Finds where a frame holds just the same values as an earlier one, however long ago. */
#pragma once

#include <stdint.h>

#include "prepare/readings.h"

/* Frames are compared in probes: runs of this many pixels, at up to TL_MOST_PROBES places. */
enum { TL_PROBE_PIXELS = 16, TL_MOST_PROBES = 1024 };

typedef struct {
    size_t probes, spacing; /* probe k begins at pixel k x spacing */
    /* [frames.count, probes]: how many places back in the list the probe last had the same
     * checksum, or 0. Rarely the values differ all the same. */
    uint32_t *ages;
} tl_recurrence;

/* The ages are in the arena. */
tl_status tl_find_recurrence(tl_context *ctx, tl_stack stack, tl_frame_list frames,
                             tl_recurrence *found);
