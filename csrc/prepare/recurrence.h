/* Finds where a frame holds just the same values as an earlier one, however long ago. */
#pragma once

#include <stdint.h>

#include "prepare/readings.h"

/* Frames are compared in probes: runs of this many pixels, at up to TL_MOST_PROBES places. */
enum { TL_PROBE_PIXELS = 16, TL_MOST_PROBES = 1024 };

typedef struct {
    size_t places;
    size_t probes, spacing; /* probe k begins at pixel k x spacing */
    /* [places, probes]: how many places back in the list the probe last had the same
     * checksum, or 0. Rarely the values differ all the same. */
    uint32_t *ages;
} tl_recurrence;

/* Makes room in the arena for so many frames of so many pixels. */
tl_status tl_recurrence_start(tl_context *ctx, size_t places, size_t pixels, tl_recurrence *found);

/* Takes in one frame. Safe on any thread. */
void tl_recurrence_add(const tl_recurrence *found, size_t place, const float *frame);

/* Works out the ages, once every frame is in. */
tl_status tl_recurrence_finish(tl_context *ctx, const tl_recurrence *found);
