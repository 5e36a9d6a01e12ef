/* The terms by which tiles.c fits a tile, and the inner loop of that fit. */
#pragma once

#include "base/simd.h"

enum { TL_LEVEL, TL_TILT_X, TL_TILT_Y, TL_GAIN, TL_BLUR, TL_SLOPE_X, TL_SLOPE_Y, TL_TILE_TERMS };

/* at: the pixel in the reference. Values count from the tile's corner, to keep their digits. */
static inline void tl_tile_terms(const float *at, size_t cols, float corner, int x, int y,
                                 double *terms) {
    const float left = at[-1] - *at, right = at[1] - *at, up = *(at - cols) - *at,
                down = at[cols] - *at;
    terms[TL_LEVEL] = 1;
    terms[TL_TILT_X] = x;
    terms[TL_TILT_Y] = y;
    terms[TL_BLUR] = left + right + up + down;
    terms[TL_GAIN] = *at - corner;
    terms[TL_SLOPE_X] = (right - left) / 2;
    terms[TL_SLOPE_Y] = (down - up) / 2;
}

typedef struct {
    double products[TL_TILE_TERMS]; /* of the frame and each term */
    double squares;                 /* of the frame */
} tl_tile_sums;

typedef struct {
    /* picture, frame: the tile's corner in the reference and in the frame, which have `cols`. */
    tl_tile_sums (*sum)(const float *picture, const float *frame, size_t cols, int side);
} tl_tile_sum_kernels;

TL_SIMD_DECLARE(tl_tile_sum_kernels, tl_tile_sum_table);
