#include "nn/plane_convolution.h"

#include "base/parallel.h"
#include "base/size.h"
#include "nn/plane_products.h"

enum { TAPS = 9 };

/* Floats of a plane per task: eight such rows stay in the first-level cache. */
enum { LONGEST_CHUNK = 20 * TL_PLANE_BLOCK };

/* Where a tap of the coarse pixel (0, 0) falls on the fine side. */
typedef struct {
    size_t phase;
    ptrdiff_t shift; /* within that phase's plane */
} tap_place;

static tap_place place_of(const tl_planes *fine, size_t tap) {
    const size_t split = fine->split;
    /* The tap's row and column, which run from -1 to 1, moved by one cell to keep them positive. */
    const size_t y = tap / 3 + split - 1, x = tap % 3 + split - 1;
    const size_t shift = y / split * fine->pitch + x / split;
    return (tap_place){y % split * split + x % split,
                       (ptrdiff_t)shift - (ptrdiff_t)(fine->pitch + 1)};
}

static tl_status allocate_sum(tl_context *ctx, size_t inputs, size_t outputs, tl_plane_sum *sum) {
    TL_SCRATCH(ctx, ptrdiff_t, offsets, inputs * TAPS);
    TL_SCRATCH(ctx, size_t, taps, inputs * TAPS);
    TL_SCRATCH(ctx, float, weights, tl_size_mul(inputs * TAPS, outputs));
    *sum = (tl_plane_sum){0, offsets, taps, weights};
    return TL_OK;
}

static void add_term(tl_plane_sum *sum, size_t plane, ptrdiff_t shift, size_t tap) {
    sum->offsets[sum->count] = (ptrdiff_t)plane + shift;
    sum->taps[sum->count++] = tap;
}

tl_status tl_plane_convolution_make(tl_context *ctx, const tl_planes *x, const tl_planes *y,
                                    bool transposed, tl_plane_convolution *layer) {
    const tl_planes *coarse = transposed ? x : y, *fine = transposed ? y : x;
    *layer = (tl_plane_convolution){.transposed = transposed};
    TL_TRY(allocate_sum(ctx, fine->channels, coarse->channels, &layer->down));
    for (size_t term = 0; term < fine->channels * TAPS; term++) {
        const tap_place place = place_of(fine, term % TAPS);
        const size_t plane =
            term / TAPS * tl_planes_channel_size(fine) + place.phase * fine->stride;
        add_term(&layer->down, plane, place.shift, term);
    }
    for (size_t phase = 0; phase < fine->split * fine->split; phase++)
        TL_TRY(allocate_sum(ctx, coarse->channels, fine->channels, &layer->up[phase]));
    for (size_t channel = 0; channel < coarse->channels; channel++)
        for (size_t tap = 0; tap < TAPS; tap++) {
            const tap_place place = place_of(fine, tap);
            add_term(&layer->up[place.phase], channel * coarse->stride, -place.shift,
                     channel * fine->channels * TAPS + tap);
        }
    const size_t even_share = tl_size_blocks(x->span, tl_size_blocks(x->span, LONGEST_CHUNK));
    layer->chunk = tl_size_round_up(even_share, TL_PLANE_BLOCK);
    layer->chunks = tl_size_blocks(x->span, layer->chunk);
    layer->shares = tl_scratch(ctx, tl_size_mul(x->images * layer->chunks, layer->down.count),
                               coarse->channels * sizeof(float));
    return layer->shares ? TL_OK : TL_FAILED;
}

/* One pass over all the images. It may do a convolution, the weight's gradient, or both. */
typedef struct {
    const tl_plane_convolution *layer;
    bool upward;
    const tl_planes *from, *to;     /* `to` is NULL for no convolution */
    const tl_planes *fine, *coarse; /* NULL for no gradient */
} pass;

static size_t sums_of(const pass *job, const tl_plane_sum **sums) {
    *sums = job->upward ? job->layer->up : &job->layer->down;
    return job->to->split * job->to->split;
}

static void gather_weights(const pass *job, const float *weight, float scale) {
    const size_t outputs = job->to->channels;
    const size_t step = job->upward ? TAPS : job->layer->down.count; /* between output channels */
    const tl_plane_sum *sums;
    for (size_t phase = 0, phases = sums_of(job, &sums); phase < phases; phase++)
        for (size_t k = 0; k < sums[phase].count; k++)
            for (size_t output = 0; output < outputs; output++)
                sums[phase].weights[k * outputs + output] =
                    scale * weight[sums[phase].taps[k] + output * step];
}

static tl_plane_terms terms_at(const tl_plane_sum *sum, const tl_planes *planes, size_t image,
                               size_t at) {
    return (tl_plane_terms){tl_planes_channel(planes, image, 0) + at, sum->offsets, sum->count};
}

static tl_plane_rows rows_at(const tl_planes *planes, size_t image, size_t at) {
    return (tl_plane_rows){tl_planes_channel(planes, image, 0) + at, tl_planes_channel_size(planes),
                           planes->channels};
}

/* Doing both on one chunk reads it from memory once. The gradient comes first and reads no
 * neighbours on the coarse side, which is why the convolution may overwrite that side. */
static void run_chunk(void *argument, size_t task, size_t worker) {
    (void)worker;
    const pass *job = argument;
    const tl_plane_convolution *layer = job->layer;
    const tl_plane_product_kernels *kernels = TL_SIMD_SELECT(tl_plane_products);
    const size_t image = task / layer->chunks, at = task % layer->chunks * layer->chunk;
    const size_t length = tl_size_min(layer->chunk, job->from->span - at);
    if (job->fine)
        kernels->correlate(terms_at(&layer->down, job->fine, image, at),
                           rows_at(job->coarse, image, at), length,
                           layer->shares + task * layer->down.count * job->coarse->channels);
    if (!job->to)
        return;
    const tl_plane_sum *sums;
    for (size_t phase = 0, phases = sums_of(job, &sums); phase < phases; phase++) {
        const size_t out = phase * job->to->stride + at;
        kernels->combine(terms_at(&sums[phase], job->from, image, at), sums[phase].weights,
                         job->to->mask + out, rows_at(job->to, image, out), length);
    }
}

static void run_pass(const tl_context *ctx, pass *job, const float *weight, float scale) {
    if (job->to)
        gather_weights(job, weight, scale);
    tl_parallel_whole(ctx, job->from->images * job->layer->chunks, run_chunk, job);
}

void tl_plane_convolution_forward(const tl_context *ctx, const tl_plane_convolution *layer,
                                  const float *weight, float scale, const tl_planes *x,
                                  const tl_planes *y) {
    run_pass(ctx, &(pass){layer, layer->transposed, x, y, NULL, NULL}, weight, scale);
}

static void add_shares(const tl_plane_convolution *layer, const tl_planes *coarse,
                       float *d_weight) {
    const size_t terms = layer->down.count, count = terms * coarse->channels;
    float *restrict total = layer->shares;
    for (size_t task = 1; task < coarse->images * layer->chunks; task++)
        for (size_t i = 0; i < count; i++)
            total[i] += total[task * count + i];
    for (size_t channel = 0; channel < coarse->channels; channel++)
        for (size_t k = 0; k < terms; k++)
            d_weight[channel * terms + k] = total[k * coarse->channels + channel];
}

void tl_plane_convolution_backward(const tl_context *ctx, const tl_plane_convolution *layer,
                                   const float *weight, float scale, const tl_planes *x,
                                   const tl_planes *d_y, const tl_planes *d_x, float *d_weight) {
    const tl_planes *coarse = layer->transposed ? x : d_y, *fine = layer->transposed ? d_y : x;
    pass job = {layer, !layer->transposed, d_y, d_x, d_weight ? fine : NULL, coarse};
    run_pass(ctx, &job, weight, scale);
    if (d_weight)
        add_shares(layer, coarse, d_weight);
}
