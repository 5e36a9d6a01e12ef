/* What a float32 convolution asks of an algorithm: to work through one band of one image in the
 * scratch of a worker. winograd.h and unfolded.h serve the commonest layers, and direct.h all
 * others. convolution.c deals the bands out. */
#pragma once

#include "base/size.h"
#include "nn/convolution.h"
#include "nn/fast/maps.h"
#include "nn/fast/prefetch.h"

/* The fine or the coarse side of a pass, as it is read. With norms, the pixels go through those.
 * With the norms' inputs too, they are a gradient, and go back through them. */
typedef struct {
    tl_image_shape shape;
    const float *pixels;          /* the source's, or on the target's side the layer's input */
    const tl_channel_norm *norms; /* [channels], or NULL */
    const float *norm_inputs;     /* of the pixels' shape, or NULL */
} tl_side;

/* Where one channel of an image begins, in a tensor of the side's shape. */
static inline size_t tl_side_offset(const tl_side *side, size_t image, size_t channel) {
    return (image * side->shape.channels + channel) * side->shape.rows * side->shape.cols;
}

/* The side from one channel of one image on. */
static inline tl_side tl_side_from(const tl_side *side, size_t image, size_t channel) {
    const size_t offset = tl_side_offset(side, image, channel);
    return (tl_side){side->shape, side->pixels + offset, side->norms ? side->norms + channel : NULL,
                     side->norm_inputs ? side->norm_inputs + offset : NULL};
}

typedef struct {
    const tl_convolution *pass;
    tl_side source, target;
    float slope; /* of the leaky ReLU through which the target is written */
    bool sums;   /* whether a batch norm wants its sums of the target */
} tl_fused_pass;

static inline const tl_side *tl_fine_side(const tl_fused_pass *fused) {
    return fused->pass->upward ? &fused->target : &fused->source;
}

static inline const tl_side *tl_coarse_side(const tl_fused_pass *fused) {
    return fused->pass->upward ? &fused->source : &fused->target;
}

/* Whether the kernel is 3 and the padding 1, and the coarse rows fill the widest vector. The
 * special algorithms all need that. */
static inline bool tl_is_padded_3_by_3(const tl_convolution *pass) {
    return pass->kernel == 3 && pass->padding == 1 &&
           pass->coarse.cols >= TL_ALIGNMENT / sizeof(float) &&
           tl_size_blocks(pass->fine.rows, pass->stride) == pass->coarse.rows &&
           tl_size_blocks(pass->fine.cols, pass->stride) == pass->coarse.cols;
}

/* Some rows of the algorithm's grid in one image, and what the worker that has them may use. */
typedef struct {
    size_t image, first, rows;
    float *scratch;
    float *share; /* a partial sum of the weight's gradient, in the algorithm's own layout */
    double *sums; /* partial ones for the batch norm: [target channels, 2], or NULL */
    tl_prefetch_queue *queue; /* for an algorithm that has no better way to prefetch */
} tl_band;

typedef struct {
    size_t grid_rows, bands_per_image;
    size_t coarse_rows; /* in one row of the grid */
    size_t scratch_floats, share_floats;
    bool takes_sums; /* whether run_band adds to the band's sums itself */
    const void *plan;
    /* Fills what a worker's scratch holds throughout the pass, before its first band. Or NULL. */
    void (*prepare)(const void *plan, float *scratch);
    /* Writes the band's part of the target and adds to its share, as far as the pass wants them. */
    void (*run_band)(const void *plan, tl_band band);
    /* Adds the sum of all shares to the pass's d_weight. */
    void (*add_gradient)(const void *plan, float *total);
} tl_band_algorithm;

/* Bands of a batch, for the threads to share, if its images are large enough. */
enum { TL_FEWEST_BANDS = 8 };
