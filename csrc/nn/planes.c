#include "nn/planes.h"

#include <string.h>

#include "base/parallel.h"
#include "base/size.h"

enum { LINE = TL_ALIGNMENT / sizeof(float) };

static void zero_channel(void *argument, size_t channel, size_t worker) {
    (void)worker;
    const tl_planes *planes = argument;
    memset(tl_planes_channel(planes, 0, channel), 0,
           tl_planes_channel_size(planes) * sizeof(float));
}

tl_status tl_planes_like(tl_context *ctx, const tl_planes *model, size_t images, size_t channels,
                         tl_planes *planes) {
    const size_t margin = model->stride - model->span;
    const size_t floats = tl_size_mul(images * channels, tl_planes_channel_size(model));
    TL_SCRATCH(ctx, float, data, tl_size_add(floats, margin));
    memset(data, 0, margin * sizeof *data);
    *planes = *model;
    planes->data = data + margin;
    planes->images = images;
    planes->channels = channels;
    return tl_parallel(ctx, images * channels, zero_channel, planes);
}

tl_status tl_planes_make(tl_context *ctx, size_t images, size_t channels, tl_extent size,
                         size_t split, tl_extent grid, tl_planes *planes) {
    tl_planes mask = {.size = size, .split = split, .pitch = grid.cols + 1};
    mask.span = tl_size_round_up(grid.rows * mask.pitch, TL_PLANE_BLOCK);
    /* The margin takes a read one row and one pixel away, and two vectors that overrun a row.
     * An odd number of cache lines keeps the channels out of each other's cache sets. */
    mask.stride = (tl_size_blocks(mask.span + mask.pitch + 1 + 2 * LINE, LINE) | 1) * LINE;
    TL_TRY(tl_planes_like(ctx, &mask, 1, 1, &mask));
    for (size_t y = 0; y < size.rows; y++)
        for (size_t x = 0; x < size.cols; x++) {
            const size_t phase = y % split * split + x % split;
            mask.data[phase * mask.stride + y / split * mask.pitch + x / split] = 1;
        }
    mask.mask = mask.data;
    return tl_planes_like(ctx, &mask, images, channels, planes);
}

void tl_planes_put(const tl_planes *planes, size_t image, size_t channel, const float *pixels) {
    float *plane = tl_planes_channel(planes, image, channel);
    const size_t cols = planes->size.cols;
    for (size_t y = 0; y < planes->size.rows; y++)
        memcpy(plane + y * planes->pitch, pixels + y * cols, cols * sizeof *plane);
}

void tl_planes_get(const tl_planes *planes, size_t image, size_t channel, float *pixels) {
    const float *plane = tl_planes_channel(planes, image, channel);
    const size_t cols = planes->size.cols;
    for (size_t y = 0; y < planes->size.rows; y++)
        memcpy(pixels + y * cols, plane + y * planes->pitch, cols * sizeof *plane);
}
