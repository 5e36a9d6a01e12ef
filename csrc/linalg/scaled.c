#include "linalg/scaled.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "linalg/matrix.h"
#include "linalg/tiles.h"

/* Columns read at a time. */
enum { SPAN = 1024 };

void tl_scaled_read(const tl_scaled *x, size_t row, size_t first, size_t count, double *out) {
    TL_SIMD_SELECT(tl_tiles)->read(x, row, first, count, out);
}

void tl_scaled_read_narrow(const tl_scaled *x, size_t row, size_t first, size_t count, double gain,
                           float *out) {
    TL_SIMD_SELECT(tl_tiles)->read_narrow(x, row, first, count, gain, out);
}

/* The columns in the span that starts at `first`. */
static size_t span_length(const tl_scaled *x, size_t first) {
    return tl_size_min(SPAN, tl_scaled_cols(x) - first);
}

typedef struct {
    const tl_context *ctx;
    const tl_scaled *x;
    tl_tensor out;
    double *means, *deviations;
    tl_matrix weights, work;
} scaled_job;

static void copy_row(void *argument, size_t row, size_t worker) {
    (void)worker;
    const scaled_job *job = argument;
    const size_t cols = tl_scaled_cols(job->x);
    double span[SPAN];
    for (size_t first = 0; first < cols; first += SPAN) {
        tl_scaled_read(job->x, row, first, span_length(job->x, first), span);
        tl_tensor_write(&job->out, row * cols + first, span_length(job->x, first), span);
    }
}

tl_status tl_scaled_copy(tl_context *ctx, const tl_scaled *x, tl_tensor out) {
    return tl_parallel(ctx, tl_scaled_rows(x), copy_row, &(scaled_job){.x = x, .out = out});
}

/* The mean and standard deviation, from the sums of x - origin and of its square. An origin near
 * the data avoids cancellation. */
static tl_moments moments_about(double origin, double sum, double squares, size_t count) {
    const double mean = sum / (double)count, variance = squares / (double)count - mean * mean;
    return (tl_moments){origin + mean, variance < 0 ? 0 : sqrt(variance)};
}

tl_moments tl_scaled_row_moments(const tl_scaled *x, size_t row) {
    double origin, sums[2];
    tl_scaled_read(x, row, 0, 1, &origin);
    TL_SIMD_SELECT(tl_tiles)->sum_moments(x, row, origin, sums);
    return moments_about(origin, sums[0], sums[1], tl_scaled_cols(x));
}

static void average_row(void *argument, size_t row, size_t worker) {
    (void)worker;
    const scaled_job *job = argument;
    job->means[row] = tl_scaled_row_moments(job->x, row).mean;
}

tl_status tl_scaled_row_means(tl_context *ctx, const tl_scaled *x, double *means) {
    return tl_parallel(ctx, tl_scaled_rows(x), average_row, &(scaled_job){.x = x, .means = means});
}

static void measure_columns(void *argument, size_t task, size_t worker) {
    (void)worker;
    const scaled_job *job = argument;
    const size_t rows = tl_scaled_rows(job->x), first = task * SPAN;
    const size_t length = span_length(job->x, first);
    double origin[SPAN], span[SPAN], sums[SPAN] = {0}, squares[SPAN] = {0};
    tl_scaled_read(job->x, 0, first, length, origin);
    for (size_t row = 1; row < rows && tl_poll(job->ctx) == TL_OK; row++) {
        tl_scaled_read(job->x, row, first, length, span);
        for (size_t i = 0; i < length; i++) {
            sums[i] += span[i] - origin[i];
            squares[i] += (span[i] - origin[i]) * (span[i] - origin[i]);
        }
    }
    for (size_t i = 0; i < length; i++) {
        const tl_moments moments = moments_about(origin[i], sums[i], squares[i], rows);
        job->means[first + i] = moments.mean;
        if (job->deviations)
            job->deviations[first + i] = moments.deviation;
    }
}

tl_status tl_scaled_col_moments(tl_context *ctx, const tl_scaled *x, double *means,
                                double *deviations) {
    scaled_job job = {.ctx = ctx, .x = x, .means = means, .deviations = deviations};
    return tl_parallel(ctx, tl_size_blocks(tl_scaled_cols(x), SPAN), measure_columns, &job);
}

/* The row stride of the sums: padded for the vector kernel's overrun, plus one cache line so that
 * the rows do not compete for the same cache sets. */
static size_t sums_width(const tl_scaled *x) {
    return tl_size_round_up(span_length(x, 0), TL_BAND_MULTIPLE) + TL_ALIGNMENT / sizeof(double);
}

static tl_band_weights band_of(tl_matrix weights, size_t first_row, size_t first_sum) {
    tl_band_weights band = {first_row, tl_size_min(TL_BAND_ROWS, weights.cols - first_row), {{0}}};
    for (size_t i = 0; i < tl_size_min(TL_BAND_SUMS, weights.rows - first_sum); i++)
        for (size_t row = 0; row < band.rows; row++)
            band.of_row[row][i] = tl_row(weights, first_sum + i)[first_row + row];
    return band;
}

static void combine_span(void *argument, size_t task, size_t worker) {
    const scaled_job *job = argument;
    const size_t rows = tl_scaled_rows(job->x), first = task * SPAN;
    const size_t length = span_length(job->x, first);
    const tl_matrix sums = {tl_row(job->work, worker), job->weights.rows, sums_width(job->x)};
    memset(sums.data, 0, job->work.cols * sizeof(double));
    for (size_t row = 0; row < rows && tl_poll(job->ctx) == TL_OK; row += TL_BAND_ROWS)
        for (size_t sum = 0; sum < sums.rows; sum += TL_BAND_SUMS) {
            const tl_band_weights band = band_of(job->weights, row, sum);
            TL_SIMD_SELECT(tl_tiles)->add_weighted(job->x, &band, first, length,
                                                   tl_row_block(sums, sum, TL_BAND_SUMS));
        }
    for (size_t i = 0; i < sums.rows; i++)
        tl_tensor_write(&job->out, i * tl_scaled_cols(job->x) + first, length, tl_row(sums, i));
}

tl_status tl_scaled_combine(tl_context *ctx, tl_matrix weights, const tl_scaled *x, tl_tensor out) {
    const tl_block *mark = tl_mark(ctx);
    TL_SCRATCH_MATRIX(ctx, work, ctx->threads,
                      tl_size_round_up(weights.rows, TL_BAND_SUMS) * sums_width(x));
    scaled_job job = {.ctx = ctx, .x = x, .out = out, .weights = weights, .work = work};
    TL_TRY(tl_parallel(ctx, tl_size_blocks(tl_scaled_cols(x), SPAN), combine_span, &job));
    tl_release(ctx, mark);
    return TL_OK;
}

typedef struct {
    const tl_scaled *x;
    tl_matrix32 weights;
    tl_matrix out;
} projection;

static void project_row(void *argument, size_t row, size_t worker) {
    (void)worker;
    const projection *job = argument;
    const size_t cols = tl_scaled_cols(job->x);
    double span[SPAN];
    for (size_t first = 0; first < cols; first += SPAN) {
        const size_t length = span_length(job->x, first);
        tl_scaled_read(job->x, row, first, length, span);
        for (size_t k = 0; k < job->weights.rows; k++)
            tl_row(job->out, k)[row] +=
                TL_SIMD_SELECT(tl_tiles)->dot(span, job->weights.data + k * cols + first, length);
    }
}

tl_status tl_scaled_project(tl_context *ctx, tl_matrix32 weights, const tl_scaled *x,
                            tl_matrix out) {
    memset(out.data, 0, out.rows * out.cols * sizeof *out.data);
    return tl_parallel(ctx, tl_scaled_rows(x), project_row, &(projection){x, weights, out});
}
