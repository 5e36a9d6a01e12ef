/* A residual's filtered images, each in standard deviations of its noise and of the model's doubt.
 */
#pragma once

#include "base/array.h"
#include "base/context.h"
#include "base/simd.h"

enum { TL_MAX_WEIGHED = 32 }; /* images */

typedef struct {
    tl_stack residual;
    const float *doubt;     /* of the residual's shape: standard deviations */
    tl_matrix32 filters;    /* [channels, images] */
    const float *variances; /* [rows, cols], of the noise in any channel */
    const float *part;      /* [rows, cols]: the mask of what is inspected */
    bool are_rivals;        /* the best channel is the score, and not the length of them all */
} tl_weighing;

typedef struct {
    float *deviations, *channels; /* [channels, rows, cols]; the filtered images over the former */
    float *map;                   /* [rows, cols] */
} tl_scores;

/* The model's errors in the images are taken to be half their own, and half shared. */
tl_status tl_score_residual(tl_context *ctx, const tl_weighing *weighing, tl_scores scores);

enum { TL_SCORED_PIXELS = 256 };

typedef struct {
    /* Does up to TL_SCORED_PIXELS pixels from the first on. */
    void (*score)(const tl_weighing *weighing, tl_scores scores, size_t first, size_t count);
} tl_score_kernels;

TL_SIMD_DECLARE(tl_score_kernels, tl_score_table);
