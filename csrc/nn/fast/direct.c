#include "nn/fast/direct.h"

#include <string.h>

#include "base/size.h"
#include "nn/fast/planes.h"

enum {
    LINE = TL_ALIGNMENT / sizeof(float),
    BAND_FLOATS = 1 << 16,        /* of its planes, to fit the second-level cache with the images */
    FEWEST_ROWS = 4,              /* of a band, so that it is not mostly its neighbours' rows */
    STRETCH = 24 * TL_PLANE_BLOCK /* of which a tile's channels fit the first-level cache */
};

/* How each channel of one phase of the target is summed from shifted planes of the source. */
typedef struct {
    size_t count;
    ptrdiff_t *offsets; /* [count], from the source's first plane */
    float *weights;     /* [count, target channels] */
} weighted_sum;

/* The planes of the fine or the coarse side, within a worker's scratch. */
typedef struct {
    const tl_side *images;
    tl_plane_layout layout;
    size_t channels;
    size_t start, step; /* of the first channel's planes, and from one channel to the next */
} side;

typedef struct {
    const tl_convolution *pass;
    float slope;
    side fine, coarse;
    ptrdiff_t least_shift, most_shift; /* of the first tap and the last */
    weighted_sum down, *up;            /* up: one for each phase */
} direct_plan;

/* Along either axis, tap t of coarse pixel i falls on fine pixel (i + shift) stride + phase. */
typedef struct {
    ptrdiff_t shift;
    size_t phase;
} tap_place;

static tap_place place_of(const tl_convolution *pass, size_t tap) {
    const size_t lead = tl_size_blocks(pass->padding, pass->stride); /* keeps `at` from wrapping */
    const size_t at = tap + lead * pass->stride - pass->padding;
    return (tap_place){(ptrdiff_t)(at / pass->stride) - (ptrdiff_t)lead, at % pass->stride};
}

/* The rows that a band needs of its source, beyond its own. */
static size_t halo_of(const direct_plan *plan) {
    return (size_t)(plan->most_shift - plan->least_shift);
}

static void lay_out(direct_plan *plan, tl_band_algorithm *algorithm) {
    const tl_convolution *pass = plan->pass;
    const size_t stride = pass->stride, phases = stride * stride;
    plan->least_shift = place_of(pass, 0).shift;
    plan->most_shift = place_of(pass, pass->kernel - 1).shift;
    const size_t gap =
        (size_t)(plan->most_shift > -plan->least_shift ? plan->most_shift : -plan->least_shift);
    const size_t least =
        tl_size_max(pass->coarse.cols, tl_size_blocks(pass->fine.cols, stride)) + gap;
    /* Rows of whole cache lines are faster to move, unless they add over a sixteenth to the work.
     */
    const size_t aligned = tl_size_round_up(least, LINE);
    const size_t pitch = aligned - least <= least / 16 ? aligned : least;
    const size_t planes = pass->fine.channels * phases + pass->coarse.channels;
    const size_t grid_rows =
        tl_size_max(pass->coarse.rows, tl_size_blocks(pass->fine.rows, stride));
    const size_t to_share = tl_size_max(
        tl_size_blocks(grid_rows, tl_size_blocks(TL_FEWEST_BANDS, pass->batch)), STRETCH / pitch);
    const size_t rows = tl_size_min(BAND_FLOATS / planes / pitch, to_share);
    const size_t bands = tl_size_blocks(grid_rows, tl_size_max(rows, FEWEST_ROWS));

    /* An odd number of cache lines keeps the planes out of each other's cache sets. */
    const size_t margin = tl_size_round_up(gap + TL_PLANE_BLOCK, LINE);
    const size_t floats = (tl_size_blocks(grid_rows, bands) + halo_of(plan)) * pitch + 2 * margin;
    const size_t plane = (tl_size_blocks(floats, LINE) | 1) * LINE;
    plan->coarse = (side){plan->coarse.images,
                          {pass->coarse.rows, pass->coarse.cols, 1, pitch, plane, margin},
                          pass->coarse.channels,
                          margin,
                          plane};
    plan->fine = (side){plan->fine.images,
                        {pass->fine.rows, pass->fine.cols, stride, pitch, plane, margin},
                        pass->fine.channels,
                        margin + pass->coarse.channels * plane,
                        phases * plane};
    algorithm->grid_rows = grid_rows;
    algorithm->bands_per_image = bands;
    algorithm->scratch_floats = tl_size_mul(planes, plane);
}

/* Appends a term, whose weight for target channel c is weight[c * step]. */
static void add_term(weighted_sum *sum, ptrdiff_t offset, const float *weight, size_t step,
                     size_t channels) {
    for (size_t channel = 0; channel < channels; channel++)
        sum->weights[sum->count * channels + channel] = weight[channel * step];
    sum->offsets[sum->count++] = offset;
}

/* The terms are in the weight's own order. Offsets of 0 follow, to fill `correlate`'s last tile. */
static tl_status plan_down(tl_context *ctx, direct_plan *plan) {
    const tl_convolution *pass = plan->pass;
    const size_t taps = pass->kernel * pass->kernel, terms = pass->fine.channels * taps;
    const tl_plane_layout layout = plan->fine.layout;
    TL_SCRATCH(ctx, ptrdiff_t, offsets, terms + 2);
    TL_SCRATCH(ctx, float, weights, terms * pass->coarse.channels);
    plan->down = (weighted_sum){0, offsets, weights};
    offsets[terms] = offsets[terms + 1] = 0;
    for (size_t term = 0; term < terms; term++) {
        const tap_place y = place_of(pass, term % taps / pass->kernel);
        const tap_place x = place_of(pass, term % pass->kernel);
        const size_t plane =
            term / taps * plan->fine.step + (y.phase * pass->stride + x.phase) * layout.plane;
        const ptrdiff_t shift = (y.shift - plan->least_shift) * (ptrdiff_t)layout.pitch + x.shift;
        add_term(&plan->down, (ptrdiff_t)plane + shift, (const float *)pass->weight + term, terms,
                 pass->coarse.channels);
    }
    return TL_OK;
}

static tl_status plan_up(tl_context *ctx, direct_plan *plan) {
    const tl_convolution *pass = plan->pass;
    const size_t taps = pass->kernel * pass->kernel, phases = pass->stride * pass->stride;
    const size_t per_axis = tl_size_blocks(pass->kernel, pass->stride);
    const size_t most = pass->coarse.channels * per_axis * per_axis; /* terms of one phase */
    TL_SCRATCH(ctx, weighted_sum, sums, phases);
    TL_SCRATCH(ctx, ptrdiff_t, offsets, phases * most);
    TL_SCRATCH(ctx, float, weights, tl_size_mul(phases * most, pass->fine.channels));
    plan->up = sums;
    for (size_t phase = 0; phase < phases; phase++)
        sums[phase] =
            (weighted_sum){0, offsets + phase * most, weights + phase * most * pass->fine.channels};
    for (size_t channel = 0; channel < pass->coarse.channels; channel++)
        for (size_t tap = 0; tap < taps; tap++) {
            const tap_place y = place_of(pass, tap / pass->kernel);
            const tap_place x = place_of(pass, tap % pass->kernel);
            const ptrdiff_t shift =
                (plan->most_shift - y.shift) * (ptrdiff_t)plan->coarse.layout.pitch - x.shift;
            add_term(&sums[y.phase * pass->stride + x.phase],
                     (ptrdiff_t)(channel * plan->coarse.step) + shift,
                     (const float *)pass->weight + channel * pass->fine.channels * taps + tap, taps,
                     pass->fine.channels);
        }
    return TL_OK;
}

/* Whole blocks that cover the band's rows of a plane. */
static size_t length_of(const direct_plan *plan, tl_band at) {
    return tl_size_round_up(at.rows * plan->fine.layout.pitch, TL_PLANE_BLOCK);
}

/* Packs the band moved down by `shift` rows, and `halo` rows more. */
static void pack_side(const side *of, tl_band at, ptrdiff_t shift, size_t halo) {
    for (size_t channel = 0; channel < of->channels; channel++)
        TL_SIMD_SELECT(tl_planes)->pack(of->layout, tl_side_from(of->images, at.image, channel),
                                        (ptrdiff_t)at.first + shift, at.rows + halo,
                                        at.scratch + of->start + channel * of->step);
}

static void write_target(const direct_plan *plan, tl_band at) {
    const tl_plane_kernels *kernels = TL_SIMD_SELECT(tl_planes);
    const tl_convolution *pass = plan->pass;
    const side *from = pass->upward ? &plan->coarse : &plan->fine;
    const side *to = pass->upward ? &plan->fine : &plan->coarse;
    const weighted_sum *sums = pass->upward ? plan->up : &plan->down;
    float *planes = at.scratch + to->start;
    pack_side(from, at, pass->upward ? -plan->most_shift : plan->least_shift, halo_of(plan));
    for (size_t phase = 0; phase < to->layout.stride * to->layout.stride; phase++) {
        const weighted_sum sum = sums[phase];
        kernels->combine(
            (tl_plane_terms){at.scratch + from->start, sum.offsets, sum.count}, sum.weights,
            (tl_plane_channels){planes + phase * to->layout.plane, to->step, to->channels},
            length_of(plan, at), at.queue);
    }
    const float *bias = pass->bias;
    for (size_t channel = 0; channel < to->channels; channel++)
        kernels->unpack(to->layout, planes + channel * to->step, at.first, at.rows,
                        bias ? bias[channel] : 0, plan->slope,
                        (float *)pass->target + tl_side_offset(to->images, at.image, channel));
}

/* The planes of the band's own rows on the coarse side, with zeros after them. */
static float *own_coarse_rows(const direct_plan *plan, tl_band at) {
    const side *of = &plan->coarse;
    float *planes = at.scratch + of->start;
    const bool packed =
        plan->pass->upward && plan->pass->target; /* by `write_target`, with a halo */
    if (!packed || plan->most_shift < 0) {
        pack_side(of, at, 0, 0);
        return planes;
    }
    planes += (size_t)plan->most_shift * of->layout.pitch;
    for (size_t channel = 0; channel < of->channels; channel++)
        memset(planes + channel * of->step + at.rows * of->layout.pitch, 0,
               TL_PLANE_BLOCK * sizeof *planes);
    return planes;
}

/* A share is the weight's gradient as [terms in threes, coarse channels]. */
static void add_weight_share(const direct_plan *plan, tl_band at) {
    const tl_convolution *pass = plan->pass;
    if (pass->upward || !pass->target) /* otherwise `write_target` has left it packed */
        pack_side(&plan->fine, at, plan->least_shift, halo_of(plan));
    float *coarse = own_coarse_rows(plan, at);
    const size_t length = length_of(plan, at);
    const size_t even = tl_size_blocks(length, tl_size_blocks(length, STRETCH));
    const size_t stretch = tl_size_round_up(even, TL_PLANE_BLOCK);
    for (size_t done = 0; done < length; done += stretch) {
        const tl_plane_terms terms = {at.scratch + plan->fine.start + done, plan->down.offsets,
                                      tl_size_round_up(plan->down.count, 3)};
        const tl_plane_channels channels = {coarse + done, plan->coarse.step,
                                            plan->coarse.channels};
        TL_SIMD_SELECT(tl_planes)->correlate(terms, channels, tl_size_min(stretch, length - done),
                                             at.share, at.queue);
    }
}

static void run_band(const void *argument, tl_band at) {
    const direct_plan *plan = argument;
    if (plan->pass->target)
        write_target(plan, at);
    if (plan->pass->d_weight)
        add_weight_share(plan, at);
}

static void add_gradient(const void *argument, float *total) {
    const direct_plan *plan = argument;
    float *d_weight = plan->pass->d_weight;
    for (size_t channel = 0; channel < plan->coarse.channels; channel++)
        for (size_t k = 0; k < plan->down.count; k++)
            d_weight[channel * plan->down.count + k] += total[k * plan->coarse.channels + channel];
}

tl_status tl_direct_plan(tl_context *ctx, const tl_fused_pass *fused,
                         tl_band_algorithm *algorithm) {
    const tl_convolution *pass = fused->pass;
    TL_SCRATCH(ctx, direct_plan, plan, 1);
    *plan = (direct_plan){pass, fused->slope, .fine.images = tl_fine_side(fused),
                          .coarse.images = tl_coarse_side(fused)};
    *algorithm = (tl_band_algorithm){
        .coarse_rows = 1, .plan = plan, .run_band = run_band, .add_gradient = add_gradient};
    lay_out(plan, algorithm);
    if (pass->upward)
        TL_TRY(plan_up(ctx, plan));
    if (!pass->upward || pass->d_weight)
        TL_TRY(plan_down(ctx, plan));
    algorithm->share_floats = tl_size_round_up(plan->down.count, 3) * pass->coarse.channels;
    return TL_OK;
}
