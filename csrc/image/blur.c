/* Normalised convolution (Knutsson and Westin, 1993), along the rows and then down the columns. */
#include "image/blur.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "base/size.h"
#include "image/row_filters.h"

enum { BAND_ROWS = 4 * TL_ROWS_AT_ONCE };

typedef struct {
    tl_matrix32 in, out;
    const float *weights, *totals; /* [rows, cols], and the same blurred; or both NULL */
    const float *taps;             /* [2 radius + 1] */
    size_t radius;
    float *lines;  /* [threads, cols + 2 radius]: a row between margins of zeros */
    float *across; /* [rows, cols]: after the first pass */
    float *downs;  /* [threads, TL_ROWS_AT_ONCE, cols]: after the second */
    /* [rows] and [cols]: one over the sum of the taps that fall inside the image. */
    float *row_gain, *column_gain;
} blur_job;

static void find_gains(const blur_job *job, size_t length, float *gains) {
    for (size_t position = 0; position < length; position++) {
        const size_t before = tl_size_min(job->radius, position);
        const size_t count = before + 1 + tl_size_min(job->radius, length - 1 - position);
        double sum = 0;
        for (size_t k = 0; count <= 2 * job->radius && k < count; k++)
            sum += job->taps[job->radius - before + k];
        gains[position] = count <= 2 * job->radius ? (float)(1 / sum) : 1;
    }
}

static void blur_across(void *argument, size_t band, size_t worker) {
    const blur_job *job = argument;
    const size_t cols = job->in.cols, end = tl_size_min(job->in.rows, (band + 1) * BAND_ROWS);
    float *line = job->lines + worker * (cols + 2 * job->radius);
    for (size_t y = band * BAND_ROWS; y < end; y++) {
        float *row = job->across + y * cols;
        if (job->weights)
            TL_SIMD_SELECT(tl_row_table)
                ->weigh(job->in.data + y * cols, job->weights + y * cols, line + job->radius, cols);
        else
            memcpy(line + job->radius, job->in.data + y * cols, cols * sizeof(float));
        tl_correlate(line, 1, job->taps, 2 * job->radius + 1, row, cols);
    }
}

static void blur_down(void *argument, size_t band, size_t worker) {
    const blur_job *job = argument;
    const size_t cols = job->in.cols, end = tl_size_min(job->in.rows, (band + 1) * BAND_ROWS);
    const tl_column_filter filter = {job->across, job->in.rows, cols, job->taps, job->radius};
    float *sums = job->downs + worker * TL_ROWS_AT_ONCE * cols;
    for (size_t y = band * BAND_ROWS; y < end; y++) {
        if (y % TL_ROWS_AT_ONCE == 0)
            tl_correlate_down(&filter, y, sums);
        TL_SIMD_SELECT(tl_row_table)
            ->normalise(sums + y % TL_ROWS_AT_ONCE * cols, job->row_gain[y], job->column_gain,
                        job->totals ? job->totals + y * cols : NULL, job->out.data + y * cols,
                        cols);
    }
}

/* Samples of a Gaussian narrower than a pixel spread less than it does: at 0.3 px they have a
 * twelfth of its variance. This finds the Gaussian whose samples have the deviation sigma. */
static double sampled_width(double sigma) {
    enum { BISECTIONS = 40, REACH = 8 };
    if (sigma == 0 || sigma >= 1)
        return sigma;
    double low = sigma, high = 1;
    for (int step = 0; step < BISECTIONS; step++) {
        const double width = (low + high) / 2;
        double sum = 1, moment = 0;
        for (int k = 1; k <= REACH; k++) {
            const double pair = 2 * exp(-0.5 * pow(k / width, 2));
            sum += pair;
            moment += pair * k * k;
        }
        *(moment < sigma * sigma * sum ? &low : &high) = width;
    }
    return low;
}

static void fill_taps(double sigma, size_t radius, float *taps) {
    double sum = 1;
    for (size_t k = 1; k <= radius; k++)
        sum += 2 * exp(-0.5 * pow((double)k / sigma, 2));
    taps[radius] = (float)(1 / sum);
    for (size_t k = 1; k <= radius; k++)
        taps[radius - k] = taps[radius + k] = (float)(exp(-0.5 * pow((double)k / sigma, 2)) / sum);
}

static tl_status blur_image(tl_context *ctx, blur_job *job, tl_matrix32 in, tl_matrix32 out) {
    const size_t bands = tl_size_blocks(in.rows, BAND_ROWS);
    job->in = in;
    job->out = out;
    TL_TRY(tl_parallel(ctx, bands, blur_across, job));
    return tl_parallel(ctx, bands, blur_down, job);
}

tl_status tl_blur_each(tl_context *ctx, tl_stack images, const float *weights, double sigma,
                       tl_stack out) {
    const tl_block *mark = tl_mark(ctx);
    const size_t rows = images.rows, cols = images.cols;
    const double width = sampled_width(sigma);
    const size_t radius = tl_size_min((size_t)(4 * width + 0.5), tl_size_max(rows, cols));
    const size_t line_items = tl_size_mul(ctx->threads, cols + 2 * radius);
    TL_SCRATCH(ctx, float, taps, 2 * radius + 1);
    TL_SCRATCH(ctx, float, lines, line_items);
    TL_SCRATCH(ctx, float, across, tl_size_mul(rows, cols));
    TL_SCRATCH(ctx, float, downs, tl_size_mul(ctx->threads * TL_ROWS_AT_ONCE, cols));
    TL_SCRATCH(ctx, float, gains, rows + cols);
    blur_job job = {.taps = taps,
                    .radius = radius,
                    .lines = lines,
                    .across = across,
                    .downs = downs,
                    .row_gain = gains,
                    .column_gain = gains + rows};
    fill_taps(width, radius, taps);
    memset(lines, 0, line_items * sizeof(float));
    find_gains(&job, rows, job.row_gain);
    find_gains(&job, cols, job.column_gain);
    if (weights) {
        TL_SCRATCH(ctx, float, total, rows *cols);
        const tl_matrix32 totals = {memcpy(total, weights, rows * cols * sizeof *total), rows,
                                    cols};
        TL_TRY(blur_image(ctx, &job, totals, totals));
        job.weights = weights;
        job.totals = total;
    }
    for (size_t i = 0; i < images.frames; i++)
        TL_TRY(blur_image(ctx, &job, tl_stack_frame(images, i), tl_stack_frame(out, i)));
    tl_release(ctx, mark);
    return TL_OK;
}

tl_status tl_blur(tl_context *ctx, tl_matrix32 image, const float *weights, double sigma,
                  tl_matrix32 out) {
    return tl_blur_each(ctx, (tl_stack){image.data, 1, image.rows, image.cols}, weights, sigma,
                        (tl_stack){out.data, 1, out.rows, out.cols});
}
