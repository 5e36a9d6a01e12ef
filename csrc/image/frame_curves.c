#include "image/frame_curves.h"

#include <string.h>

#include "base/parallel.h"
#include "base/size.h"
#include "base/statistics.h"

typedef struct {
    tl_stack frames;
    double *curve, *deviations;
    float *copies;        /* for medians: room for each thread */
    const size_t *pixels; /* [count], where only some are taken */
    size_t count;
} curve_job;

static void median_of_frame(void *data, size_t frame, size_t worker) {
    const curve_job *job = data;
    const size_t pixels = tl_stack_pixels(job->frames);
    float *copy = job->copies + worker * pixels;
    memcpy(copy, tl_stack_frame(job->frames, frame).data, pixels * sizeof *copy);
    job->curve[frame] = tl_quantile(copy, pixels, 0.5);
}

tl_status tl_frame_medians(tl_context *ctx, tl_stack frames, double *medians) {
    TL_SCRATCH(ctx, float, copies, tl_size_mul(ctx->threads, tl_stack_pixels(frames)));
    curve_job job = {.frames = frames, .curve = medians, .copies = copies};
    return tl_parallel(ctx, frames.frames, median_of_frame, &job);
}

static void spread_of_frame(void *data, size_t frame, size_t worker) {
    const curve_job *job = data;
    float *copy = job->copies + worker * job->count;
    for (size_t i = 0; i < job->count; i++)
        copy[i] = tl_stack_frame(job->frames, frame).data[job->pixels[i]];
    const tl_moments moments =
        job->count > 0 ? tl_robust_moments(copy, job->count) : (tl_moments){0, 0};
    job->curve[frame] = moments.mean;
    job->deviations[frame] = moments.deviation;
}

tl_status tl_frame_spreads(tl_context *ctx, tl_stack frames, const float *mask, double *medians,
                           double *deviations) {
    enum { SAMPLE = 8192 }; /* which gives a deviation to about 1% */
    const size_t pixels = tl_stack_pixels(frames);
    size_t marked = 0, count = 0;
    for (size_t pixel = 0; pixel < pixels; pixel++)
        marked += mask[pixel] > 0;
    TL_SCRATCH(ctx, size_t, sample, SAMPLE);
    TL_SCRATCH(ctx, float, copies, ctx->threads *SAMPLE);
    for (size_t pixel = 0, seen = 0; pixel < pixels; pixel++)
        if (mask[pixel] > 0 && seen++ * SAMPLE >= count * marked && count < SAMPLE)
            sample[count++] = pixel;
    curve_job job = {frames, medians, deviations, copies, sample, count};
    return tl_parallel(ctx, frames.frames, spread_of_frame, &job);
}

typedef struct {
    const tl_reel *reel;
    const tl_mean_curve *curves;
    size_t count;
} mean_job;

static void means_of_frame(void *data, tl_stop stop) {
    const mean_job *job = data;
    const float *image = tl_reel_at(job->reel, tl_every_frame(job->reel), stop.place);
    for (const tl_mean_curve *curve = job->curves; curve < job->curves + job->count; curve++) {
        double sum = 0;
        for (size_t i = 0; i < curve->count; i++)
            sum += image[curve->pixels[i]];
        if (curve->count > 0)
            curve->means[stop.place] = sum / (double)curve->count;
    }
}

tl_status tl_mean_curves(tl_context *ctx, const tl_reel *reel, const tl_mean_curve *curves,
                         size_t count) {
    const tl_pass pass = {.reel = reel, .frames = tl_every_frame(reel)};
    return count > 0 ? tl_visit_frames(ctx, pass, means_of_frame, &(mean_job){reel, curves, count})
                     : TL_OK;
}

tl_status tl_sound_curve(tl_context *ctx, tl_stack frames, const float *labels, double *means) {
    TL_SCRATCH(ctx, size_t, sound, tl_stack_pixels(frames));
    size_t count = 0;
    for (size_t pixel = 0; pixel < tl_stack_pixels(frames); pixel++)
        if (labels[pixel] == 0)
            sound[count++] = pixel;
    if (count == 0)
        return TL_FAIL(ctx, "the labels must have a sound area, but no pixel is 0");
    const tl_reel reel = tl_reel_of(frames);
    return tl_mean_curves(ctx, &reel, &(tl_mean_curve){sound, count, means}, 1);
}
