#include "nn/fast/batch_norm.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "nn/fast/maps.h"

/* A task is one channel of every image. Its second pass takes the images in reverse, since the last
 * ones are still in the cache. */
typedef struct {
    const tl_batch_norm *layer;
    float slope;
    const double *sums;
    float *out; /* y, or the gradient */
    double *d_weight, *d_bias;
    tl_channel_norm *norms;
} fast_norm_job;

static size_t start_of(const tl_batch_norm *layer, size_t image, size_t channel) {
    return (image * layer->channels + channel) * layer->pixels;
}

static void measure_channel(const fast_norm_job *job, size_t channel) {
    const tl_batch_norm *layer = job->layer;
    const double count = (double)(layer->batch * layer->pixels);
    double sums[2] = {0};
    if (job->sums)
        memcpy(sums, job->sums + 2 * channel, sizeof sums);
    for (size_t image = 0; !job->sums && image < layer->batch; image++)
        TL_SIMD_SELECT(tl_maps)->add_moments(
            (const float *)layer->x + start_of(layer, image, channel), layer->pixels, sums);
    layer->mean[channel] = sums[0] / count;
    layer->variance[channel] = fmax(sums[1] / count - pow(sums[0] / count, 2), 0);
}

static double deviation_of(const tl_batch_norm *layer, size_t channel) {
    return sqrt(layer->variance[channel] + TL_BATCH_NORM_EPSILON);
}

static tl_channel_norm norm_of(const fast_norm_job *job, size_t channel) {
    const tl_batch_norm *layer = job->layer;
    return (tl_channel_norm){(float)layer->mean[channel],
                             (float)(layer->weight[channel] / deviation_of(layer, channel)),
                             (float)layer->bias[channel], .slope = job->slope};
}

static void forward_channel(void *argument, size_t channel, size_t worker) {
    (void)worker;
    const fast_norm_job *job = argument;
    const tl_batch_norm *layer = job->layer;
    if (layer->training)
        measure_channel(job, channel);
    const tl_channel_norm norm = norm_of(job, channel);
    if (job->norms)
        job->norms[channel] = norm;
    for (size_t image = layer->batch; job->out && image-- > 0;) {
        const size_t at = start_of(layer, image, channel);
        TL_SIMD_SELECT(tl_maps)->batch_norm((const float *)layer->x + at, layer->pixels, norm,
                                            job->out + at);
    }
}

/* If both neighbours do its loops over the items, what is left is not worth another thread. */
static tl_status each_channel(tl_context *ctx, tl_task *task, fast_norm_job job) {
    if (!(job.sums && job.norms))
        return tl_parallel(ctx, job.layer->channels, task, &job);
    for (size_t channel = 0; channel < job.layer->channels; channel++)
        task(&job, channel, 0);
    return TL_OK;
}

tl_status tl_fast_batch_norm_forward(tl_context *ctx, const tl_fast_batch_norm *layer, float *y,
                                     tl_channel_norm *norms) {
    fast_norm_job job = {&layer->plain, layer->slope, layer->sums, .out = y, .norms = norms};
    return each_channel(ctx, forward_channel, job);
}

static void backward_channel(void *argument, size_t channel, size_t worker) {
    (void)worker;
    const fast_norm_job *job = argument;
    const tl_batch_norm *layer = job->layer;
    const tl_map_kernels *kernels = TL_SIMD_SELECT(tl_maps);
    tl_channel_norm norm = norm_of(job, channel);
    const float *x = layer->x;
    double sums[2] = {0};
    if (job->sums)
        memcpy(sums, job->sums + 2 * channel, sizeof sums);
    for (size_t image = 0; !job->sums && image < layer->batch; image++) {
        const size_t at = start_of(layer, image, channel);
        kernels->add_batch_norm_sums(x + at, job->out + at, layer->pixels, norm, sums);
    }
    const double deviation = deviation_of(layer, channel);
    job->d_bias[channel] = sums[0];
    job->d_weight[channel] = sums[1] / deviation;
    const double share = layer->training ? 1 / (double)(layer->batch * layer->pixels) : 0;
    norm.offset = (float)(share * sums[0]);
    norm.tilt = (float)(share * sums[1] / (deviation * deviation));
    if (job->norms)
        job->norms[channel] = norm;
    for (size_t image = layer->batch; !job->norms && image-- > 0;) {
        const size_t at = start_of(layer, image, channel);
        kernels->batch_norm_backward(x + at, layer->pixels, norm, job->out + at);
    }
}

tl_status tl_fast_batch_norm_backward(tl_context *ctx, const tl_fast_batch_norm *layer,
                                      float *gradient, double *d_weight, double *d_bias,
                                      tl_channel_norm *norms) {
    fast_norm_job job = {&layer->plain, layer->slope, layer->sums, gradient,
                         d_weight,      d_bias,       norms};
    return each_channel(ctx, backward_channel, job);
}
