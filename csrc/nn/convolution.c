#include "nn/convolution.h"

#include "base/parallel.h"
#include "base/size.h"
#include "linalg/product.h"

/* One image's patches: [fine channels x kernel x kernel, coarse pixels]. */
typedef struct {
    const tl_convolution *shape;
    tl_matrix patches;
    double *fine;
    bool scatter; /* add the patches to the image, in place of gathering them from it */
} patch_job;

static void move_channel(void *argument, size_t channel, size_t worker) {
    (void)worker;
    const patch_job *job = argument;
    const tl_convolution *s = job->shape;
    double *image = job->fine + channel * s->fine.rows * s->fine.cols;
    double *item = job->patches.data + channel * s->kernel * s->kernel * job->patches.cols;
    for (size_t tap = 0; tap < s->kernel * s->kernel; tap++)
        for (size_t row = 0; row < s->coarse.rows; row++)
            for (size_t col = 0; col < s->coarse.cols; col++, item++) {
                /* In the padding before the image, these wrap round to huge values. */
                const size_t y = row * s->stride + tap / s->kernel - s->padding;
                const size_t x = col * s->stride + tap % s->kernel - s->padding;
                const bool inside = y < s->fine.rows && x < s->fine.cols;
                if (!job->scatter)
                    *item = inside ? image[y * s->fine.cols + x] : 0;
                else if (inside)
                    image[y * s->fine.cols + x] += *item;
            }
}

static tl_status move_patches(tl_context *ctx, patch_job *job, double *fine, size_t image) {
    const tl_image_shape size = job->shape->fine;
    job->fine = fine + image * size.channels * size.rows * size.cols;
    return tl_parallel(ctx, size.channels, move_channel, job);
}

static tl_status start_patches(tl_context *ctx, const tl_convolution *shape, patch_job *job) {
    const size_t rows = shape->fine.channels * shape->kernel * shape->kernel;
    const size_t cols = shape->coarse.rows * shape->coarse.cols;
    TL_SCRATCH(ctx, double, data, tl_size_mul(rows, cols));
    *job = (patch_job){.shape = shape, .patches = {data, rows, cols}};
    return TL_OK;
}

static tl_tensor weight_matrix(const patch_job *job, double *weight) {
    return tl_matrix_view((tl_matrix){weight, job->shape->coarse.channels, job->patches.rows});
}

static tl_tensor coarse_matrix(const patch_job *job, double *coarse, size_t image) {
    const size_t channels = job->shape->coarse.channels, pixels = job->patches.cols;
    return tl_matrix_view((tl_matrix){coarse + image * channels * pixels, channels, pixels});
}

tl_status tl_convolve_down(tl_context *ctx, const tl_convolution *shape, double *weight,
                           double *fine, double *coarse) {
    patch_job job;
    TL_TRY(start_patches(ctx, shape, &job));
    const tl_tensor weights = weight_matrix(&job, weight), patches = tl_matrix_view(job.patches);
    for (size_t image = 0; image < shape->batch; image++) {
        const tl_tensor out = coarse_matrix(&job, coarse, image);
        TL_TRY(move_patches(ctx, &job, fine, image));
        TL_TRY(tl_product(ctx, &weights, &patches, &out));
    }
    return TL_OK;
}

tl_status tl_convolve_up(tl_context *ctx, const tl_convolution *shape, double *weight,
                         double *coarse, double *fine) {
    patch_job job;
    TL_TRY(start_patches(ctx, shape, &job));
    job.scatter = true;
    const tl_tensor weights = tl_transposed(weight_matrix(&job, weight));
    const tl_tensor patches = tl_matrix_view(job.patches);
    for (size_t image = 0; image < shape->batch; image++) {
        const tl_tensor in = coarse_matrix(&job, coarse, image);
        TL_TRY(tl_product(ctx, &weights, &in, &patches));
        TL_TRY(move_patches(ctx, &job, fine, image));
    }
    return TL_OK;
}

tl_status tl_convolution_weight_gradient(tl_context *ctx, const tl_convolution *shape, double *fine,
                                         double *coarse, double *d_weight) {
    patch_job job;
    TL_TRY(start_patches(ctx, shape, &job));
    const size_t count = shape->coarse.channels * job.patches.rows;
    TL_SCRATCH(ctx, double, share, count);
    const tl_tensor shares = weight_matrix(&job, share);
    const tl_tensor patches = tl_transposed(tl_matrix_view(job.patches));
    for (size_t image = 0; image < shape->batch; image++) {
        const tl_tensor maps = coarse_matrix(&job, coarse, image);
        TL_TRY(move_patches(ctx, &job, fine, image));
        TL_TRY(tl_product(ctx, &maps, &patches, &shares));
        for (size_t i = 0; i < count; i++)
            d_weight[i] += share[i];
    }
    return TL_OK;
}
