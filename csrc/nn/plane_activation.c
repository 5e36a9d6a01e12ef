#include "nn/plane_activation.h"

#include <math.h>

#include "base/parallel.h"
#include "base/size.h"
#include "nn/batch_norm.h"

/* A task is one channel of every image, so that it is still in the cache for its second pass. */
typedef struct {
    const tl_plane_activation *layer;
    bool training;
    const tl_planes *d_y;
} activation_job;

tl_status tl_plane_activation_make(tl_context *ctx, tl_plane_activation *layer) {
    TL_SCRATCH(ctx, struct tl_channel_state, channels, layer->x.channels);
    layer->channels = channels;
    /* A loop of n tasks has no worker numbered n or above. */
    const size_t workers = tl_size_min(ctx->threads, layer->x.channels);
    return tl_planes_like(ctx, &layer->x, workers, layer->x.images, &layer->spare);
}

static double items_per_channel(const tl_planes *planes) {
    return (double)(planes->images * planes->size.rows * planes->size.cols);
}

static void measure(const tl_plane_activation *layer, size_t channel, double *mean,
                    double *variance) {
    const tl_planes *x = &layer->x;
    const double count = items_per_channel(x);
    double sums[2] = {0};
    for (size_t image = 0; image < x->images; image++)
        TL_SIMD_SELECT(tl_plane_maps)
            ->add_moments(tl_planes_channel(x, image, channel), tl_planes_channel_size(x), sums);
    *mean = sums[0] / count;
    *variance = fmax(sums[1] / count - *mean * *mean, 0);
    if (!layer->running_mean)
        return;
    float *running_mean = layer->running_mean + channel;
    float *running_variance = layer->running_variance + channel;
    *running_mean = (float)tl_batch_norm_blend(*running_mean, *mean);
    *running_variance =
        (float)tl_batch_norm_blend(*running_variance, tl_batch_norm_unbiased(*variance, count));
}

static struct tl_channel_state settle(const activation_job *job, size_t channel) {
    const tl_plane_activation *layer = job->layer;
    if (!layer->gain)
        return (struct tl_channel_state){0, 1, {1, layer->bias[channel], layer->slope}};
    double mean, variance;
    if (job->training) {
        measure(layer, channel, &mean, &variance);
    } else {
        mean = layer->running_mean[channel];
        variance = layer->running_variance[channel];
    }
    const double deviation = sqrt(variance + TL_BATCH_NORM_EPSILON);
    const double scale = layer->gain[channel] / deviation;
    const tl_ramp ramp = {(float)scale, (float)(layer->bias[channel] - scale * mean), layer->slope};
    return (struct tl_channel_state){mean, deviation, ramp};
}

static void forward_channel(void *argument, size_t channel, size_t worker) {
    (void)worker;
    const activation_job *job = argument;
    const tl_planes *x = &job->layer->x, *y = &job->layer->y;
    const tl_plane_map_kernels *kernels = TL_SIMD_SELECT(tl_plane_maps);
    job->layer->channels[channel] = settle(job, channel);
    for (size_t image = x->images; image-- > 0;) /* the last one measured is the warmest */
        kernels->regroup(x, tl_planes_channel(x, image, channel),
                         job->layer->channels[channel].ramp, y,
                         tl_planes_channel(y, image, channel));
}

void tl_plane_activation_forward(const tl_context *ctx, const tl_plane_activation *layer,
                                 bool training) {
    activation_job job = {.layer = layer, .training = training};
    tl_parallel_whole(ctx, layer->x.channels, forward_channel, &job);
}

/* Writes the gradients by the channel's gain and bias, given the sums of g and of g x. */
static tl_ramp_return settle_gradients(const tl_plane_activation *layer, size_t channel,
                                       const double sums[2]) {
    layer->d_bias[channel] = (float)sums[0];
    if (!layer->gain)
        return (tl_ramp_return){1, 0, 0};
    const struct tl_channel_state state = layer->channels[channel];
    const double d_gain = (sums[1] - state.mean * sums[0]) / state.deviation;
    layer->d_gain[channel] = (float)d_gain;
    const double share = state.ramp.scale / items_per_channel(&layer->x);
    const double of_input = -share * d_gain / state.deviation;
    return (tl_ramp_return){state.ramp.scale, (float)of_input,
                            (float)(-share * sums[0] - of_input * state.mean)};
}

static void backward_channel(void *argument, size_t channel, size_t worker) {
    const activation_job *job = argument;
    const tl_plane_activation *layer = job->layer;
    const tl_plane_map_kernels *kernels = TL_SIMD_SELECT(tl_plane_maps);
    const tl_planes *x = &layer->x;
    const size_t count = tl_planes_channel_size(x);
    const tl_ramp ramp = layer->channels[channel].ramp;
    double sums[2] = {0};
    for (size_t image = 0; image < x->images; image++) {
        float *d_y = tl_planes_channel(&layer->spare, worker, image);
        kernels->regroup(job->d_y, tl_planes_channel(job->d_y, image, channel), TL_IDENTITY_RAMP, x,
                         d_y);
        kernels->add_ramp_sums(tl_planes_channel(x, image, channel), d_y, count, ramp, sums);
    }
    const tl_ramp_return back = settle_gradients(layer, channel, sums);
    for (size_t image = x->images; image-- > 0;)
        kernels->return_through_ramp(tl_planes_channel(x, image, channel),
                                     tl_planes_channel(&layer->spare, worker, image), x->mask,
                                     count, ramp, back);
}

void tl_plane_activation_backward(const tl_context *ctx, const tl_plane_activation *layer,
                                  const tl_planes *d_y) {
    activation_job job = {.layer = layer, .d_y = d_y};
    tl_parallel_whole(ctx, layer->x.channels, backward_channel, &job);
}
