#include "nn/fast/unfolded.h"

#include <string.h>

#include "base/size.h"
#include "nn/fast/patches.h"
#include "nn/fast/planes.h"

enum {
    LINE = TL_ALIGNMENT / sizeof(float),
    MOST_PATCHES = 800, /* at once, to fit the first-level cache */
    BAND_ROWS = 16      /* so that a band is not mostly its neighbours' rows */
};

/* A worker's scratch holds the patches of a few coarse rows, and then the fine rows of its band. */
typedef struct {
    const tl_convolution *pass;
    float slope;
    const tl_side *fine, *coarse;
    tl_plane_layout padded; /* of the fine rows */
    size_t rows, step;      /* of the patches */
    bool through_norm;      /* whether this is a whole backward pass, to a coarse batch norm */
} unfolded_plan;

bool tl_unfolded_serves(const tl_convolution *pass) {
    return pass->fine.channels == 1 && pass->stride <= 2 && tl_is_padded_3_by_3(pass);
}

static float *fine_rows_of(const unfolded_plan *plan, tl_band at) {
    return at.scratch + TL_PATCH * plan->step + plan->padded.margin;
}

/* The fine rows under so many coarse ones. */
static size_t rows_under(const tl_convolution *pass, size_t rows) {
    return (rows - 1) * pass->stride + TL_PATCH_SIDE;
}

/* The patches of as many of the rows that are `left` as there is room for. */
static tl_patches patches_of(const unfolded_plan *plan, tl_band at, size_t left) {
    return (tl_patches){at.scratch, tl_size_min(plan->rows, left), plan->pass->coarse.cols,
                        plan->step};
}

/* The patches of the coarse rows next to the band reach into it too. */
static void write_fine(const unfolded_plan *plan, tl_band at) {
    const tl_convolution *pass = plan->pass;
    const tl_patch_kernels *kernels = TL_SIMD_SELECT(tl_patch_table);
    const size_t stride = pass->stride, pitch = plan->padded.pitch;
    const size_t top = stride == 1 && at.first > 0 ? at.first - 1 : at.first;
    const size_t end = tl_size_min(at.first + at.rows + 1, pass->coarse.rows);
    float *fine = fine_rows_of(plan, at);
    memset(fine, 0, rows_under(pass, end - top) * pitch * sizeof *fine);
    for (size_t row = top; row < end; row += plan->rows) {
        const tl_patches patches = patches_of(plan, at, end - row);
        kernels->spread(patches, pass->weight, plan->coarse,
                        tl_side_offset(plan->coarse, at.image, 0) + row * patches.cols);
        kernels->fold(fine + (row - top) * stride * pitch - 1, pitch, stride, patches);
    }
    const float *own_rows = fine + (1 + (at.first - top) * stride) * pitch, *bias = pass->bias;
    float *image = (float *)pass->target + tl_side_offset(plan->fine, at.image, 0);
    TL_SIMD_SELECT(tl_planes)->unpack(plan->padded, own_rows, at.first * stride, at.rows * stride,
                                      bias ? *bias : 0, plan->slope, image);
}

/* Writes the coarse side from `row` on, and adds to the share, which is laid out as the weight is.
 */
static void use_patches(const unfolded_plan *plan, tl_band at, size_t row, tl_patches patches) {
    const tl_convolution *pass = plan->pass;
    const tl_patch_kernels *kernels = TL_SIMD_SELECT(tl_patch_table);
    const float *bias = pass->bias;
    float *target = pass->upward ? NULL : pass->target;
    for (size_t channel = 0; channel < pass->coarse.channels; channel++) {
        const size_t start = tl_side_offset(plan->coarse, at.image, channel) + row * patches.cols;
        const float *weights = (const float *)pass->weight + channel * TL_PATCH;
        float *d_weights = at.share + channel * TL_PATCH;
        if (plan->through_norm) {
            kernels->backward(&patches, weights, plan->coarse, channel, start, target + start,
                              d_weights, at.sums + 2 * channel);
            continue;
        }
        if (target)
            kernels->weigh(&patches, weights, bias ? bias[channel] : 0, plan->slope,
                           target + start);
        if (pass->d_weight)
            kernels->correlate(&patches, plan->coarse, channel, start, d_weights);
    }
}

static void read_fine(const unfolded_plan *plan, tl_band at) {
    const tl_patch_kernels *kernels = TL_SIMD_SELECT(tl_patch_table);
    const size_t stride = plan->pass->stride, pitch = plan->padded.pitch;
    float *fine = fine_rows_of(plan, at);
    TL_SIMD_SELECT(tl_planes)->pack(plan->padded, tl_side_from(plan->fine, at.image, 0),
                                    (ptrdiff_t)(at.first * stride) - 1,
                                    rows_under(plan->pass, at.rows), fine);
    for (size_t row = 0; row < at.rows; row += plan->rows) {
        const tl_patches patches = patches_of(plan, at, at.rows - row);
        kernels->unfold(fine + row * stride * pitch - 1, pitch, stride, patches);
        use_patches(plan, at, at.first + row, patches);
    }
}

static void run_band(const void *argument, tl_band at) {
    const unfolded_plan *plan = argument;
    if (plan->pass->upward && plan->pass->target)
        write_fine(plan, at);
    if (!plan->pass->upward || plan->pass->d_weight)
        read_fine(plan, at);
}

static void add_gradient(const void *argument, float *total) {
    const tl_convolution *pass = ((const unfolded_plan *)argument)->pass;
    TL_SIMD_SELECT(tl_maps)->blend(pass->d_weight, 1, 1, total, pass->coarse.channels * TL_PATCH);
}

tl_status tl_unfolded_plan(tl_context *ctx, const tl_fused_pass *fused,
                           tl_band_algorithm *algorithm) {
    const tl_convolution *pass = fused->pass;
    const size_t rows = tl_size_max(MOST_PATCHES / pass->coarse.cols, 1);
    const size_t band_rows = tl_size_round_up(BAND_ROWS, rows);
    const size_t step = ((tl_size_blocks(rows * pass->coarse.cols, LINE) + 1) | 1) * LINE;
    const size_t pitch = tl_size_round_up(pass->fine.cols + 1, pass->stride * LINE);
    const size_t margin = 3 * LINE, halo = 2; /* a coarse row on either side, for folding */
    const size_t padded = rows_under(pass, band_rows + halo) * pitch + 2 * margin;
    TL_SCRATCH(ctx, unfolded_plan, plan, 1);
    *plan = (unfolded_plan){pass,
                            fused->slope,
                            tl_fine_side(fused),
                            tl_coarse_side(fused),
                            {pass->fine.rows, pass->fine.cols, 1, pitch, padded, margin},
                            rows,
                            step,
                            .through_norm = !pass->upward && pass->d_weight && fused->sums};
    *algorithm =
        (tl_band_algorithm){.grid_rows = pass->coarse.rows,
                            .bands_per_image = tl_size_blocks(pass->coarse.rows, band_rows),
                            .coarse_rows = 1,
                            .takes_sums = plan->through_norm,
                            .scratch_floats = TL_PATCH * step + padded,
                            .share_floats = pass->coarse.channels * TL_PATCH,
                            .plan = plan,
                            .run_band = run_band,
                            .add_gradient = add_gradient};
    return TL_OK;
}
