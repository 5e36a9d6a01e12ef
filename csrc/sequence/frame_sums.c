#include "sequence/frame_sums.h"

#include <string.h>

#include "base/items.h"
#include "base/size.h"

typedef struct {
    const tl_reel *reel;
    tl_frame_list lasts;
    tl_matrix weights;
    double *sums; /* [1 or weights.rows, rows, cols] */
    float *out;
} sum_job;

static const float *values_of(const sum_job *job, tl_strand strand, size_t frame) {
    return tl_reel_at(job->reel, tl_every_frame(job->reel), frame) + strand.pixel;
}

static void add_to_spans(void *argument, tl_strand strand) {
    const sum_job *job = argument;
    double *sums = job->sums + strand.pixel;
    size_t span = 0;
    while (tl_listed(job->lasts, span) < strand.first)
        span++;
    for (size_t frame = strand.first; frame < strand.end; frame++) {
        tl_items()->fold(TL_SUM, TL_FLOAT32, values_of(job, strand, frame), NULL, sums,
                         strand.pixels);
        if (frame < tl_listed(job->lasts, span))
            continue;
        const double share =
            1 / (double)(span ? frame - tl_listed(job->lasts, span - 1) : frame + 1);
        float *mean = job->out + span++ * tl_reel_pixels(job->reel) + strand.pixel;
        for (size_t i = 0; i < strand.pixels; i++)
            mean[i] = (float)(sums[i] * share);
        memset(sums, 0, strand.pixels * sizeof *sums);
    }
}

tl_status tl_span_means(tl_context *ctx, const tl_reel *reel, tl_frame_list lasts, float *out) {
    TL_SCRATCH(ctx, double, sums, tl_reel_pixels(reel));
    memset(sums, 0, tl_reel_pixels(reel) * sizeof *sums);
    sum_job job = {.reel = reel, .lasts = lasts, .sums = sums, .out = out};
    const tl_frame_list frames = {NULL, tl_listed(lasts, lasts.count - 1) + 1};
    return tl_follow_pixels(ctx, reel, frames, add_to_spans, &job);
}

static void add_weighted(void *argument, tl_strand strand) {
    const sum_job *job = argument;
    for (size_t frame = strand.first; frame < strand.end; frame++)
        for (size_t sum = 0; sum < job->weights.rows; sum++) {
            const double weight = job->weights.data[sum * job->weights.cols + frame];
            const float *values = values_of(job, strand, frame);
            double *sums = job->sums + sum * tl_reel_pixels(job->reel) + strand.pixel;
            for (size_t i = 0; i < strand.pixels; i++)
                sums[i] += weight * values[i];
        }
}

tl_status tl_weigh_frames(tl_context *ctx, const tl_reel *reel, tl_matrix weights, float *out) {
    const size_t count = tl_size_mul(weights.rows, tl_reel_pixels(reel));
    TL_SCRATCH(ctx, double, sums, count);
    memset(sums, 0, count * sizeof *sums);
    sum_job job = {.reel = reel, .weights = weights, .sums = sums};
    TL_TRY(tl_follow_pixels(ctx, reel, tl_every_frame(reel), add_weighted, &job));
    for (size_t i = 0; i < count; i++)
        out[i] = (float)sums[i];
    return TL_OK;
}
