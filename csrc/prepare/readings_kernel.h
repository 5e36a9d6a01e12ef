/* The inner loops of readings.c. */
#pragma once

#include "base/simd.h"
#include "prepare/readings.h"

typedef struct {
    tl_level (*level)(const float *frame, const float *before, const float *bad_pixels,
                      size_t pixels, float ceiling);

    /* Takes one more frame into the history of pixels first .. first+count-1. The one
     * after it is only fetched. */
    void (*extend_history)(const float *frame, const float *before, const float *after,
                           tl_history history, size_t first, size_t count);
} tl_readings_kernels;

TL_SIMD_DECLARE(tl_readings_kernels, tl_readings_table);
