#include "nn/fast/convolution.h"

#include <string.h>

#include "base/parallel.h"
#include "base/size.h"
#include "nn/blocks.h"
#include "nn/fast/direct.h"
#include "nn/fast/unfolded.h"
#include "nn/fast/winograd.h"

enum { LINE = TL_ALIGNMENT / sizeof(float) };

/* Each task has a share: its partial sums of the gradients by the weight and then by the bias.
 * Large shares are costly to clear and to add up, so there are fewer of those. */
enum { FEWEST_SHARES = 16, FLOATS_IN_SHARES = 1 << 18 };

typedef struct {
    const tl_context *ctx;
    tl_fused_pass fused;
    bool backward;
    tl_band_algorithm algorithm;
    size_t tasks;
    tl_matrix32 scratch; /* a row for each worker */
    tl_span *spans;      /* [workers, spans_per_worker] */
    float *shares;       /* [tasks, share_floats] */
    size_t share_floats;
    double *sums; /* the fusion's, for each task: [tasks, target channels, 2], or NULL */
    bool prepared[TL_MOST_CONVOLUTION_TASKS]; /* whether the algorithm has prepared each scratch */
} convolution_job;

/* Room for each channel of both sides, twice, and a cache line between workers. */
static size_t spans_per_worker(const tl_convolution *pass) {
    return 2 * (pass->fine.channels + pass->coarse.channels) + TL_ALIGNMENT / sizeof(tl_span);
}

static tl_band band_at(const convolution_job *job, size_t index) {
    const size_t per_image = job->algorithm.bands_per_image, rows = job->algorithm.grid_rows;
    const size_t first = index % per_image * rows / per_image;
    return (tl_band){index / per_image, first,
                     .rows = (index % per_image + 1) * rows / per_image - first};
}

/* Where a band's own rows lie in a tensor of one side's shape. */
typedef struct {
    size_t start, count; /* in the first channel */
    size_t step;         /* to the next channel */
} stretch;

static stretch stretch_of(const convolution_job *job, const tl_side *side, tl_band at) {
    const bool fine = side == tl_fine_side(&job->fused);
    const size_t scale = job->algorithm.coarse_rows * (fine ? job->fused.pass->stride : 1);
    const size_t first = tl_size_min(at.first * scale, side->shape.rows);
    const size_t end = tl_size_min((at.first + at.rows) * scale, side->shape.rows);
    return (stretch){tl_side_offset(side, at.image, 0) + first * side->shape.cols,
                     (end - first) * side->shape.cols, tl_side_offset(side, 0, 1)};
}

static void enqueue(const convolution_job *job, const tl_side *side, const float *images,
                    tl_band at, tl_prefetch_queue *queue) {
    const stretch rows = stretch_of(job, side, at);
    for (size_t channel = 0; images && channel < side->shape.channels; channel++) {
        const float *start = images + rows.start + channel * rows.step;
        *queue->end++ = (tl_span){start, start + rows.count};
    }
}

/* What one band writes at its end, and what the next one reads. */
static void plan_prefetch(const convolution_job *job, size_t index, tl_prefetch_queue *queue) {
    const tl_convolution *pass = job->fused.pass;
    const tl_side *source = &job->fused.source, *target = &job->fused.target;
    enqueue(job, target, pass->target, band_at(job, index), queue);
    if (index + 1 < pass->batch * job->algorithm.bands_per_image) {
        const tl_band next = band_at(job, index + 1);
        enqueue(job, source, source->pixels, next, queue);
        enqueue(job, source, source->norm_inputs, next, queue);
        if (pass->d_weight || job->sums)
            enqueue(job, target, target->pixels, next, queue);
    }
}

static void add_bias_share(const convolution_job *job, tl_band at, float *share) {
    const tl_side *d_y = &job->fused.source;
    const stretch rows = stretch_of(job, d_y, at);
    for (size_t channel = 0; channel < d_y->shape.channels; channel++) {
        const size_t start = rows.start + channel * rows.step;
        double sums[2] = {0};
        if (d_y->norms) /* those of a leaky ReLU, so that d_t is the gradient wanted */
            TL_SIMD_SELECT(tl_maps)->add_batch_norm_sums(d_y->norm_inputs + start,
                                                         d_y->pixels + start, rows.count,
                                                         d_y->norms[channel], sums);
        else
            TL_SIMD_SELECT(tl_maps)->add_moments(d_y->pixels + start, rows.count, sums);
        share[channel] += (float)sums[0];
    }
}

/* The band's part of the sums that the neighbouring batch norm needs, while it is in the cache. */
static void add_sums(const convolution_job *job, tl_band at) {
    const tl_side *side = &job->fused.target;
    const float *target = job->fused.pass->target;
    const stretch rows = stretch_of(job, side, at);
    for (size_t channel = 0; channel < side->shape.channels; channel++) {
        double *sums = at.sums + 2 * channel;
        const size_t start = rows.start + channel * rows.step;
        if (job->backward)
            TL_SIMD_SELECT(tl_maps)->add_batch_norm_sums(side->pixels + start, target + start,
                                                         rows.count, side->norms[channel], sums);
        else
            TL_SIMD_SELECT(tl_maps)->add_moments(target + start, rows.count, sums);
    }
}

/* A task is a run of neighbouring bands, and a worker takes neighbouring tasks. */
static void run_bands(void *argument, size_t task, size_t worker) {
    convolution_job *job = argument;
    const tl_convolution *pass = job->fused.pass;
    const size_t bands = pass->batch * job->algorithm.bands_per_image;
    float *share = job->shares + task * job->share_floats;
    float *scratch = job->scratch.data + worker * job->scratch.cols;
    memset(share, 0, job->share_floats * sizeof *share);
    if (job->algorithm.prepare && !job->prepared[worker]) {
        job->algorithm.prepare(job->algorithm.plan, scratch);
        job->prepared[worker] = true;
    }
    for (size_t i = task * bands / job->tasks;
         i < (task + 1) * bands / job->tasks && tl_poll(job->ctx) == TL_OK; i++) {
        tl_span *spans = job->spans + worker * spans_per_worker(pass);
        tl_band at = band_at(job, i);
        at.scratch = scratch;
        at.share = share;
        at.sums = job->sums ? job->sums + task * 2 * job->fused.target.shape.channels : NULL;
        at.queue = &(tl_prefetch_queue){.next = spans, .end = spans};
        plan_prefetch(job, i, at.queue);
        job->algorithm.run_band(job->algorithm.plan, at);
        if (at.sums && !job->algorithm.takes_sums)
            add_sums(job, at);
        if (pass->d_bias)
            add_bias_share(job, at, share + job->algorithm.share_floats);
    }
}

/* Adds a block of every other share to the first. */
static void add_shares(const void *argument, size_t first, size_t count) {
    const convolution_job *job = argument;
    float *total = job->shares + first;
    for (size_t task = 1; task < job->tasks; task++)
        TL_SIMD_SELECT(tl_maps)->blend(total, 1, 1, total + task * job->share_floats, count);
}

static void add_gradients(const convolution_job *job) {
    float *d_bias = job->fused.pass->d_bias;
    tl_each_block(job->ctx, job->share_floats, add_shares, job);
    job->algorithm.add_gradient(job->algorithm.plan, job->shares);
    for (size_t channel = 0; d_bias && channel < job->fused.source.shape.channels; channel++)
        d_bias[channel] += job->shares[job->algorithm.share_floats + channel];
}

static tl_status fuse(tl_context *ctx, const tl_convolution *pass, tl_fusion fusion,
                      tl_fused_pass *fused) {
    *fused = (tl_fused_pass){pass,
                             {tl_convolution_source(pass), .pixels = pass->source},
                             {tl_convolution_target(pass), .pixels = pass->input},
                             .slope = 1,
                             .sums = fusion.sums != NULL};
    if (!fusion.backward) {
        fused->source.norms = fusion.input_norms;
        fused->slope = fusion.slope;
        return TL_OK;
    }
    fused->target.norms = fusion.input_norms;
    fused->source.norms = fusion.output_norms;
    fused->source.norm_inputs = fusion.output;
    if (fusion.slope == 1)
        return TL_OK;
    /* Going back through a leaky ReLU is going back through a norm that does nothing else. Its
     * output has the sign of its input, and so stands in for that. */
    TL_SCRATCH(ctx, tl_channel_norm, norms, fused->source.shape.channels);
    for (size_t channel = 0; channel < fused->source.shape.channels; channel++)
        norms[channel] = (tl_channel_norm){.scale = 1, .slope = fusion.slope};
    fused->source.norms = norms;
    return TL_OK;
}

static tl_status divide_into_tasks(tl_context *ctx, convolution_job *job) {
    const tl_convolution *pass = job->fused.pass;
    job->tasks =
        tl_size_min(pass->batch * job->algorithm.bands_per_image, TL_MOST_CONVOLUTION_TASKS);
    if (pass->d_weight) {
        job->share_floats =
            tl_size_round_up(job->algorithm.share_floats + job->fused.source.shape.channels, LINE);
        const size_t affordable = tl_size_max(FLOATS_IN_SHARES / job->share_floats, FEWEST_SHARES);
        job->tasks = tl_size_min(job->tasks, affordable);
    }
    /* A loop of n tasks has no worker numbered n or above. */
    const size_t workers = tl_size_min(ctx->threads, job->tasks);
    if (job->scratch.rows < workers || job->scratch.cols < job->algorithm.scratch_floats) {
        TL_SCRATCH(ctx, float, larger, tl_size_mul(workers, job->algorithm.scratch_floats));
        job->scratch = (tl_matrix32){larger, workers, job->algorithm.scratch_floats};
    }
    TL_SCRATCH(ctx, tl_span, spans, tl_size_mul(workers, spans_per_worker(pass)));
    TL_SCRATCH(ctx, float, shares, tl_size_mul(job->tasks, job->share_floats));
    job->spans = spans;
    job->shares = shares;
    return TL_OK;
}

tl_status tl_fast_convolution_run(tl_context *ctx, const tl_convolution *pass, tl_fusion fusion,
                                  tl_matrix32 kept) {
    convolution_job job = {.ctx = ctx, .backward = fusion.backward, .scratch = kept};
    TL_TRY(fuse(ctx, pass, fusion, &job.fused));
    TL_TRY(tl_winograd_serves(pass)   ? tl_winograd_plan(ctx, &job.fused, &job.algorithm)
           : tl_unfolded_serves(pass) ? tl_unfolded_plan(ctx, &job.fused, &job.algorithm)
                                      : tl_direct_plan(ctx, &job.fused, &job.algorithm));
    TL_TRY(divide_into_tasks(ctx, &job));
    const size_t sums = fusion.sums ? 2 * job.fused.target.shape.channels : 0;
    TL_SCRATCH(ctx, double, task_sums, tl_size_mul(job.tasks, sums));
    memset(task_sums, 0, job.tasks * sums * sizeof *task_sums);
    job.sums = fusion.sums ? task_sums : NULL;
    tl_parallel_whole(ctx, job.tasks, run_bands, &job);
    TL_TRY(tl_poll(ctx));
    for (size_t i = 0; i < sums; i++) {
        fusion.sums[i] = 0;
        for (size_t task = 0; task < job.tasks; task++)
            fusion.sums[i] += task_sums[task * sums + i];
    }
    if (pass->d_weight)
        add_gradients(&job);
    return TL_OK;
}
