#include "image/convolve.h"

#include <string.h>

#include "base/parallel.h"
#include "base/size.h"
#include "image/row_filters.h"

typedef struct {
    const tl_context *ctx;
    tl_matrix32 padded, taps, out;
    float *lines; /* [threads, out.cols] */
} convolve_job;

/* The index in 0 .. length-1 that stands for `position`, or -1 for a zero. */
static ptrdiff_t source_of(ptrdiff_t position, ptrdiff_t length, tl_border border) {
    if (position >= 0 && position < length)
        return position;
    if (border == TL_BORDER_ZERO)
        return -1;
    if (border == TL_BORDER_NEAREST)
        return position < 0 ? 0 : length - 1;
    const ptrdiff_t phase = (position < 0 ? -1 - position : position) % (2 * length);
    return phase < length ? phase : 2 * length - 1 - phase;
}

static void pad(tl_matrix32 image, tl_border border, tl_matrix32 padded) {
    const ptrdiff_t rows = (ptrdiff_t)image.rows, cols = (ptrdiff_t)image.cols;
    const ptrdiff_t top = (ptrdiff_t)(padded.rows - image.rows) / 2;
    const ptrdiff_t left = (ptrdiff_t)(padded.cols - image.cols) / 2;
    float *to = padded.data;
    for (ptrdiff_t y = 0; y < (ptrdiff_t)padded.rows; y++) {
        const ptrdiff_t row = source_of(y - top, rows, border);
        for (ptrdiff_t x = 0; x < (ptrdiff_t)padded.cols; x++) {
            const ptrdiff_t col = source_of(x - left, cols, border);
            *to++ = row < 0 || col < 0 ? 0 : image.data[row * cols + col];
        }
    }
}

static void convolve_row(void *argument, size_t y, size_t worker) {
    const convolve_job *job = argument;
    const size_t cols = job->out.cols;
    float *line = job->lines + worker * cols, *row = job->out.data + y * cols;
    memset(row, 0, cols * sizeof *row);
    for (size_t k = 0; k < job->taps.rows && tl_poll(job->ctx) == TL_OK; k++) {
        tl_correlate(job->padded.data + (y + k) * job->padded.cols, 1,
                     job->taps.data + k * job->taps.cols, job->taps.cols, line, cols);
        for (size_t x = 0; x < cols; x++)
            row[x] += line[x];
    }
}

tl_status tl_convolve(tl_context *ctx, tl_matrix32 image, tl_matrix32 kernel, tl_border border,
                      tl_matrix32 out) {
    const tl_block *mark = tl_mark(ctx);
    const size_t rows = image.rows + kernel.rows - 1, cols = image.cols + kernel.cols - 1;
    const size_t tap_count = kernel.rows * kernel.cols;
    TL_SCRATCH(ctx, float, padded, tl_size_mul(rows, cols));
    TL_SCRATCH(ctx, float, taps, tap_count);
    TL_SCRATCH(ctx, float, lines, tl_size_mul(ctx->threads, image.cols));
    convolve_job job = {ctx, {padded, rows, cols}, {taps, kernel.rows, kernel.cols}, out, lines};
    for (size_t k = 0; k < tap_count; k++)
        taps[k] = kernel.data[tap_count - 1 - k];
    pad(image, border, job.padded);
    TL_TRY(tl_parallel(ctx, image.rows, convolve_row, &job));
    tl_release(ctx, mark);
    return TL_OK;
}
