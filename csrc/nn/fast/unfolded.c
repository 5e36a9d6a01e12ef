#include "nn/fast/unfolded.h"

#include "base/size.h"
#include "nn/fast/patches.h"
#include "nn/fast/planes.h"

enum {
    LINE = TL_ALIGNMENT / sizeof(float),
    BAND_PIXELS = 800 /* whose patches fit the first-level cache */
};

/* A worker's scratch holds the patches, and then the fine rows from which they are unfolded. */
typedef struct {
    const tl_convolution *pass;
    float slope;
    const tl_side *fine, *coarse;
    tl_plane_layout padded; /* of those rows */
    size_t step;            /* of the patches */
} unfolded_plan;

bool tl_unfolded_serves(const tl_convolution *pass) {
    return pass->fine.channels == 1 && !(pass->upward && pass->target) && pass->stride <= 2 &&
           tl_is_padded_3_by_3(pass);
}

/* A share is laid out as the weight is. */
static void run_band(const void *argument, tl_band at) {
    const unfolded_plan *plan = argument;
    const tl_convolution *pass = plan->pass;
    const tl_patch_kernels *kernels = TL_SIMD_SELECT(tl_patch_table);
    const tl_patches patches = {at.scratch, at.rows, pass->coarse.cols, plan->step};
    float *fine = at.scratch + TL_PATCH * plan->step + plan->padded.margin;
    TL_SIMD_SELECT(tl_planes)->pack(plan->padded, tl_side_from(plan->fine, at.image, 0),
                                    (ptrdiff_t)(at.first * pass->stride) - 1,
                                    (at.rows - 1) * pass->stride + TL_PATCH_SIDE, fine);
    kernels->unfold(fine - 1, plan->padded.pitch, pass->stride, patches);
    const float *weight = pass->weight, *bias = pass->bias;
    const size_t start = at.first * pass->coarse.cols;
    for (size_t channel = 0; channel < pass->coarse.channels; channel++) {
        if (pass->target)
            kernels->weigh(
                patches, weight + channel * TL_PATCH, bias ? bias[channel] : 0, plan->slope,
                (float *)pass->target + tl_side_offset(plan->coarse, at.image, channel) + start);
        if (pass->d_weight)
            kernels->correlate(patches, tl_side_from(plan->coarse, at.image, channel), start,
                               at.share + channel * TL_PATCH);
    }
}

static void add_gradient(const void *argument, float *total) {
    const tl_convolution *pass = ((const unfolded_plan *)argument)->pass;
    TL_SIMD_SELECT(tl_maps)->blend(pass->d_weight, 1, 1, total, pass->coarse.channels * TL_PATCH);
}

tl_status tl_unfolded_plan(tl_context *ctx, const tl_fused_pass *fused,
                           tl_band_algorithm *algorithm) {
    const tl_convolution *pass = fused->pass;
    const size_t rows = tl_size_max(BAND_PIXELS / pass->coarse.cols, 1);
    const size_t step = ((tl_size_blocks(rows * pass->coarse.cols, LINE) + 1) | 1) * LINE;
    const size_t pitch = tl_size_round_up(pass->fine.cols + 1, LINE), margin = 3 * LINE;
    const size_t padded = ((rows - 1) * pass->stride + TL_PATCH_SIDE) * pitch + 2 * margin;
    TL_SCRATCH(ctx, unfolded_plan, plan, 1);
    *plan = (unfolded_plan){pass,
                            fused->slope,
                            tl_fine_side(fused),
                            tl_coarse_side(fused),
                            {pass->fine.rows, pass->fine.cols, 1, pitch, padded, margin},
                            step};
    *algorithm = (tl_band_algorithm){.grid_rows = pass->coarse.rows,
                                     .bands_per_image = tl_size_blocks(pass->coarse.rows, rows),
                                     .coarse_rows = 1,
                                     .scratch_floats = TL_PATCH * step + padded,
                                     .share_floats = pass->coarse.channels * TL_PATCH,
                                     .plan = plan,
                                     .run_band = run_band,
                                     .add_gradient = add_gradient};
    return TL_OK;
}
