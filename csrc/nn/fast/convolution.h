/* The convolution of nn/convolution.h in float32. Each task works through bands of the images, in a
 * layout that suits its algorithm (see bands.h) and stays in its core's cache. So the tensors
 * outside keep their ordinary layout. */
#pragma once

#include "base/array.h"
#include "nn/convolution.h"
#include "nn/fast/maps.h"

/* What a pass does for the layers on either side of it, to spare them passes over memory. */
typedef struct {
    bool backward; /* the layer's input is then the pass's `input`, and else its `source` */
    float slope;   /* of a leaky ReLU on the layer's output; 1 changes nothing */
    /* The layer's input goes through these as it is read. [input channels], or NULL. */
    const tl_channel_norm *input_norms;
    /* In the backward pass of a layer without a bias or a slope, the source goes back through these
     * as it is read. [output channels], or NULL. */
    const tl_channel_norm *output_norms;
    float *output; /* the layer's, which a backward pass needs for those or for a slope */
    /* The sums that a batch norm needs of the target (see fast/batch_norm.h) are written here.
     * [target channels, 2], or NULL. A backward pass needs the input's norms for them. */
    double *sums;
} tl_fusion;

/* A pass has at most so many workers, and few need more scratch than this. */
enum { TL_MOST_CONVOLUTION_TASKS = 64, TL_USUAL_SCRATCH_FLOATS = 3 << 18 };

/* `kept` is scratch that the caller gives to every pass, with a row for each worker, who then finds
 * it in its own core's cache. The arena would often hand out what another core wrote last, which
 * costs a tenth of the time where cores share no cache. So that serves only if `kept` is too small.
 */
tl_status tl_fast_convolution_run(tl_context *ctx, const tl_convolution *pass, tl_fusion fusion,
                                  tl_matrix32 kept);
