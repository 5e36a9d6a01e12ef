#include "image/resample.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "base/size.h"
#include "image/row_filters.h"

enum { MOST_TAPS = 4 };

/* The weights of the pixels first .. first+count-1 along one axis. */
typedef struct {
    ptrdiff_t first;
    size_t count;
    float taps[MOST_TAPS];
} stencil;

static stencil stencil_at(double position, tl_interpolation interpolation) {
    const ptrdiff_t whole = (ptrdiff_t)floor(position);
    const double t = position - (double)whole, s = 1 - t;
    if (t == 0)
        return (stencil){whole, 1, {1}};
    if (interpolation == TL_LINEAR)
        return (stencil){whole, 2, {(float)s, (float)t}};
    return (stencil){whole - 1,
                     4,
                     {(float)(-0.5 * t * s * s), (float)(1 + t * t * (1.5 * t - 2.5)),
                      (float)(1 + s * s * (1.5 * s - 2.5)), (float)(-0.5 * s * t * t)}};
}

static size_t nearest_inside(ptrdiff_t index, size_t length) {
    return index < 0 ? 0 : tl_size_min((size_t)index, length - 1);
}

static bool is_on_a_pixel(double position, size_t length) {
    return position >= -0.5 && position <= (double)length - 0.5;
}

void tl_sample_images(tl_stack images, double x, double y, tl_interpolation interpolation,
                      float *values) {
    size_t pixels[MOST_TAPS * MOST_TAPS], count = 0;
    double weights[MOST_TAPS * MOST_TAPS];
    if (is_on_a_pixel(x, images.cols) && is_on_a_pixel(y, images.rows)) {
        const stencil across = stencil_at(x, interpolation), down = stencil_at(y, interpolation);
        for (size_t j = 0; j < down.count; j++)
            for (size_t i = 0; i < across.count; i++, count++) {
                pixels[count] =
                    nearest_inside(down.first + (ptrdiff_t)j, images.rows) * images.cols +
                    nearest_inside(across.first + (ptrdiff_t)i, images.cols);
                weights[count] = (double)down.taps[j] * across.taps[i];
            }
    }
    for (size_t frame = 0; frame < images.frames; frame++) {
        const float *image = tl_stack_frame(images, frame).data;
        double sum = count > 0 ? 0 : NAN;
        for (size_t k = 0; k < count; k++)
            sum += weights[k] * image[pixels[k]];
        values[frame] = (float)sum;
    }
}

float tl_sample_image(tl_matrix32 image, double x, double y, tl_interpolation interpolation) {
    float value;
    tl_sample_images((tl_stack){image.data, 1, image.rows, image.cols}, x, y, interpolation,
                     &value);
    return value;
}

/* Every pixel has the same weights, so a shift is one pass along the rows and one down them. */
typedef struct {
    tl_matrix32 image, out;
    tl_image_shift shift;
    stencil across, down; /* of pixel (0, 0) */
    float *lines;         /* [threads, cols + MOST_TAPS] */
    float *shifted;       /* [rows + down.count - 1, cols]: after the first pass */
} shift_job;

static void shift_across(void *argument, size_t y, size_t worker) {
    const shift_job *job = argument;
    const size_t cols = job->image.cols;
    const size_t source = nearest_inside(job->down.first + (ptrdiff_t)y, job->image.rows);
    const float *row = job->image.data + source * cols;
    float *line = job->lines + worker * (cols + MOST_TAPS);
    const size_t length = cols + MOST_TAPS, from = nearest_inside(job->across.first, cols);
    const size_t before = nearest_inside(-job->across.first, length + 1);
    const size_t inside = tl_size_min(cols - from, length - before);
    for (size_t x = 0; x < before; x++)
        line[x] = row[0];
    memcpy(line + before, row + from, inside * sizeof *line);
    for (size_t x = before + inside; x < length; x++)
        line[x] = row[cols - 1];
    tl_correlate(line, 1, job->across.taps, job->across.count, job->shifted + y * cols, cols);
}

static void shift_down(void *argument, size_t y, size_t worker) {
    (void)worker;
    const shift_job *job = argument;
    const size_t cols = job->image.cols;
    float *row = job->out.data + y * cols;
    tl_correlate(job->shifted + y * cols, cols, job->down.taps, job->down.count, row, cols);
    if (job->shift.repeat_edge)
        return;
    const bool row_inside = is_on_a_pixel((double)y - job->shift.y, job->image.rows);
    size_t first = 0, end = cols; /* of the pixels that come from inside the image */
    while (first < end && !(row_inside && is_on_a_pixel((double)first - job->shift.x, cols)))
        row[first++] = NAN;
    while (first < end && !is_on_a_pixel((double)(end - 1) - job->shift.x, cols))
        row[--end] = NAN;
}

/* A shift further than the image is long gives the same result, and might overflow an index. */
static stencil stencil_of_shift(double shift, size_t length, tl_interpolation interpolation) {
    const double most = (double)(length + MOST_TAPS);
    return stencil_at(-fmax(-most, fmin(most, shift)), interpolation);
}

tl_status tl_shift_image(tl_context *ctx, tl_matrix32 image, tl_image_shift shift,
                         tl_matrix32 out) {
    const tl_block *mark = tl_mark(ctx);
    const stencil across = stencil_of_shift(shift.x, image.cols, shift.interpolation);
    const stencil down = stencil_of_shift(shift.y, image.rows, shift.interpolation);
    const size_t rows = image.rows + down.count - 1;
    TL_SCRATCH(ctx, float, lines, tl_size_mul(ctx->threads, image.cols + MOST_TAPS));
    TL_SCRATCH(ctx, float, shifted, tl_size_mul(rows, image.cols));
    shift_job job = {image, out, shift, across, down, lines, shifted};
    TL_TRY(tl_parallel(ctx, rows, shift_across, &job));
    TL_TRY(tl_parallel(ctx, image.rows, shift_down, &job));
    tl_release(ctx, mark);
    return TL_OK;
}
