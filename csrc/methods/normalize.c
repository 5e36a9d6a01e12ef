#include "methods/normalize.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "base/size.h"
#include "base/statistics.h"

const char *const tl_normalization_names[] = {"frame", "pixel", "minmax", "percentile", NULL};

static const double TAIL = 0.001;

/* An extreme quantile lies among a frame's few smallest values. To find those without sorting, the
 * pixels are dealt in turn into many more buckets than there are such values. Only the buckets with
 * the smallest minima need then be searched. */
enum { BUCKETS_PER_VALUE = 8 };

static size_t tail_length(size_t count) {
    return (size_t)(TAIL * (double)(count - 1)) + 2;
}

static size_t bucket_count(size_t count) {
    return tl_size_min(count, BUCKETS_PER_VALUE * tail_length(count));
}

/* The quantile of sign x values at `fraction` <= TAIL. work: [count + buckets]. */
static double tail_quantile(const float *values, size_t count, float sign, double fraction,
                            float *work) {
    const size_t buckets = bucket_count(count), needed = tail_length(count);
    float *restrict minima = work, *restrict tail = work + buckets;
    for (size_t bucket = 0; bucket < buckets; bucket++)
        minima[bucket] = INFINITY;
    for (size_t first = 0; first < count; first += buckets)
        for (size_t bucket = 0, end = tl_size_min(buckets, count - first); bucket < end; bucket++) {
            const float x = sign * values[first + bucket];
            minima[bucket] = x < minima[bucket] ? x : minima[bucket];
        }
    /* The `needed` smallest values are those below this bound, and then the bound itself. */
    memcpy(tail, minima, buckets * sizeof *tail);
    const float bound =
        (float)tl_quantile(tail, buckets, (double)(needed - 1) / (double)(buckets - 1));
    size_t length = 0;
    for (size_t bucket = 0; bucket < buckets; bucket++)
        for (size_t i = bucket; minima[bucket] < bound && i < count; i += buckets)
            if (sign * values[i] < bound)
                tail[length++] = sign * values[i];
    while (length < needed)
        tail[length++] = bound;
    return tl_quantile(tail, length, fraction * (double)(count - 1) / (double)(length - 1));
}

typedef struct {
    const tl_scaled *raw;
    tl_normalization how;
    double *offsets, *widths; /* a width is 0 for a constant frame; an offset is not finite for a
                                 frame that is not */
    float *work;
    size_t work_size; /* of each worker */
} frame_job;

static const float *frame_of(const tl_scaled *x, size_t frame) {
    const size_t own = x->values.shape.extent[0], pixels = tl_scaled_cols(x);
    return frame < own ? (const float *)x->values.data + frame * pixels
                       : (const float *)x->appended.data + (frame - own) * pixels;
}

static void measure_range(const frame_job *job, size_t frame, double fraction, float *work) {
    const float *values = frame_of(job->raw, frame);
    const size_t count = tl_scaled_cols(job->raw);
    job->offsets[frame] = tail_quantile(values, count, 1, fraction, work);
    job->widths[frame] = -tail_quantile(values, count, -1, fraction, work) - job->offsets[frame];
}

static bool scales_by_range(tl_normalization how) {
    return how == TL_NORMALIZE_MINMAX || how == TL_NORMALIZE_PERCENTILE;
}

static void measure_frame(void *argument, size_t frame, size_t worker) {
    const frame_job *job = argument;
    const tl_moments moments = tl_scaled_row_moments(job->raw, frame);
    job->offsets[frame] = moments.mean;
    job->widths[frame] = moments.deviation;
    if (!scales_by_range(job->how) || !isfinite(moments.mean) || moments.deviation == 0)
        return;
    float *work = job->work + worker * job->work_size;
    if (job->how == TL_NORMALIZE_PERCENTILE)
        measure_range(job, frame, TAIL, work);
    if (job->how == TL_NORMALIZE_MINMAX || job->widths[frame] <= 0)
        measure_range(job, frame, 0, work);
}

static tl_status refuse_non_finite(tl_context *ctx, const tl_scaled *x, size_t width,
                                   size_t frame) {
    const float *values = frame_of(x, frame);
    size_t i = 0;
    while (i + 1 < tl_scaled_cols(x) && isfinite(values[i]))
        i++;
    return TL_FAIL(ctx, "frame %zu has %s at x = %zu, y = %zu; seq:prepare() mends such pixels",
                   frame + 1, isnan(values[i]) ? "NaN" : "infinity", i % width + 1, i / width + 1);
}

/* Replaces each width by its reciprocal, the factor that scales it to 1. */
static void invert(double *widths, size_t count) {
    for (size_t i = 0; i < count; i++)
        widths[i] = widths[i] > 0 ? 1 / widths[i] : 0;
}

/* Checks every frame, and finds each frame's offset and scale if it needs them. */
static tl_status scale_frames(tl_context *ctx, size_t width, tl_normalization how, tl_scaled *x) {
    const size_t frames = tl_scaled_rows(x), pixels = tl_scaled_cols(x);
    const bool scaled = how != TL_NORMALIZE_PIXEL || x->appended.data;
    const size_t work_size = scales_by_range(how) ? pixels + bucket_count(pixels) : 0;
    TL_SCRATCH(ctx, double, offsets, frames);
    TL_SCRATCH(ctx, double, widths, frames);
    const tl_block *mark = tl_mark(ctx);
    TL_SCRATCH(ctx, float, work, tl_size_mul(ctx->threads, work_size));
    frame_job job = {x, how, offsets, widths, work, work_size};
    TL_TRY(tl_parallel(ctx, frames, measure_frame, &job));
    tl_release(ctx, mark);
    for (size_t frame = 0; frame < frames; frame++) {
        if (!isfinite(offsets[frame]))
            return refuse_non_finite(ctx, x, width, frame);
        if (widths[frame] == 0 && scaled)
            return TL_FAIL(ctx,
                           "frame %zu is constant (every pixel is %g), so it cannot be "
                           "normalised; leave it out",
                           frame + 1, offsets[frame]);
    }
    if (scaled) {
        invert(widths, frames);
        x->row_offset = offsets;
        x->row_scale = widths;
    }
    return TL_OK;
}

tl_status tl_normalize(tl_context *ctx, size_t width, tl_normalization how, tl_scaled *x) {
    const size_t pixels = tl_scaled_cols(x);
    TL_TRY(scale_frames(ctx, width, how, x));
    if (how == TL_NORMALIZE_FRAME)
        return TL_OK;
    TL_SCRATCH(ctx, double, means, pixels);
    TL_SCRATCH(ctx, double, deviations, pixels);
    TL_TRY(tl_scaled_col_moments(ctx, x, means, deviations));
    x->col_offset = means;
    if (how == TL_NORMALIZE_PIXEL) {
        invert(deviations, pixels);
        x->col_scale = deviations;
    }
    return TL_OK;
}
