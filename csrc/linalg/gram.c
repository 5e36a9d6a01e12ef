/* The lower triangle is cut into square blocks, and a task adds one span of columns to one block.
 * Where blocks are too few to share out, several spans go at once, each to its own copy of the
 * sums. None of this depends on the number of threads, so neither does the result. */
#include "linalg/gram.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "linalg/matrix.h"
#include "linalg/product.h"
#include "linalg/tiles.h"

enum { BLOCK = 8 * TL_PANEL_ROW_MULTIPLE, SPAN = 4096, LEAST_TASKS = 16 };
enum { PANEL_BYTES = BLOCK * TL_PANEL_STRIDE_BYTES };

typedef struct {
    const tl_scaled *x;
    tl_dtype precision;     /* of the products */
    double gain;            /* of float32 ones */
    size_t known_rows;      /* their blocks are left out; a multiple of BLOCK */
    size_t skipped, blocks; /* in the triangle: left out, and to be computed */
    size_t first;           /* the column at which this round starts */
    tl_matrix sums;         /* [copies x blocks, BLOCK^2] */
    char *panels;           /* [2 threads, PANEL_BYTES] */
} gram_job;

/* Blocks are numbered along the rows of the triangle. */
static size_t blocks_above(size_t block_row) {
    return block_row * (block_row + 1) / 2;
}

static size_t panel_depth(const gram_job *job) {
    return TL_PANEL_DEPTH_BYTES / tl_dtype_size(job->precision);
}

static tl_panel read_panel(const gram_job *job, size_t first_row, size_t first_col, char *room) {
    const size_t rows = tl_size_min(BLOCK, tl_scaled_rows(job->x) - first_row);
    const size_t cols = tl_size_min(panel_depth(job), tl_scaled_cols(job->x) - first_col);
    const size_t bytes = cols * tl_dtype_size(job->precision);
    const tl_panel panel = {room, job->precision, tl_size_round_up(rows, TL_PANEL_ROW_MULTIPLE),
                            tl_size_round_up(bytes, TL_ALIGNMENT)};
    for (size_t i = 0; i < panel.rows; i++) {
        void *row = room + i * TL_PANEL_STRIDE_BYTES;
        const size_t filled = i < rows ? bytes : 0;
        if (filled > 0 && job->precision == TL_FLOAT32)
            tl_scaled_read_narrow(job->x, first_row + i, first_col, cols, job->gain, row);
        else if (filled > 0)
            tl_scaled_read(job->x, first_row + i, first_col, cols, row);
        memset((char *)row + filled, 0, panel.depth_bytes - filled);
    }
    return panel;
}

static void add_span(void *argument, size_t task, size_t worker) {
    const gram_job *job = argument;
    const size_t block = job->skipped + task % job->blocks;
    const size_t first = job->first + task / job->blocks * SPAN;
    const size_t end = tl_size_min(first + SPAN, tl_scaled_cols(job->x));
    size_t down = 0;
    while (blocks_above(down + 1) <= block)
        down++;
    const size_t across = block - blocks_above(down);
    double *sums = tl_row(job->sums, task);
    char *room = job->panels + 2 * worker * PANEL_BYTES;
    if (job->first == 0)
        memset(sums, 0, job->sums.cols * sizeof *sums);
    for (size_t col = first; col < end; col += panel_depth(job)) {
        const tl_panel a = read_panel(job, down * BLOCK, col, room);
        const tl_panel b =
            across == down ? a : read_panel(job, across * BLOCK, col, room + PANEL_BYTES);
        TL_SIMD_SELECT(tl_tiles)->add_products(a, b, sums, BLOCK);
    }
}

/* Adds up the copies of the partial sums, and writes both triangles of the result. */
static tl_status gather(tl_context *ctx, const gram_job *job, tl_matrix gram) {
    for (size_t i = job->known_rows; i < gram.rows; i++) {
        TL_TRY(tl_poll(ctx));
        for (size_t j = 0; j <= i; j++) {
            double sum = 0;
            for (size_t task = blocks_above(i / BLOCK) + j / BLOCK - job->skipped;
                 task < job->sums.rows; task += job->blocks)
                sum += tl_row(job->sums, task)[i % BLOCK * BLOCK + j % BLOCK];
            tl_row(gram, i)[j] = tl_row(gram, j)[i] = sum;
        }
    }
    if (!isfinite(4 * tl_trace(gram)))
        return TL_FAIL(ctx, "the numbers must be finite, and small enough to be squared");
    return TL_OK;
}

static tl_status form(tl_context *ctx, gram_job job, tl_matrix gram) {
    job.skipped = blocks_above(job.known_rows / BLOCK);
    job.blocks = blocks_above(tl_size_blocks(gram.rows, BLOCK)) - job.skipped;
    const size_t cols = tl_scaled_cols(job.x);
    const size_t copies =
        tl_size_min(tl_size_blocks(LEAST_TASKS, job.blocks), tl_size_blocks(cols, SPAN));
    const tl_block *mark = tl_mark(ctx);
    TL_SCRATCH_MATRIX(ctx, sums, copies * job.blocks, BLOCK * BLOCK);
    TL_SCRATCH(ctx, char, panels, 2 * ctx->threads * PANEL_BYTES);
    job.sums = sums, job.panels = panels;
    for (; job.first < cols; job.first += copies * SPAN) {
        TL_TRY(tl_parallel(ctx, sums.rows, add_span, &job));
        const size_t done = tl_size_min(cols, job.first + copies * SPAN);
        TL_TRY(tl_progress(ctx, "Gram matrix", done, cols));
    }
    TL_TRY(gather(ctx, &job, gram));
    tl_release(ctx, mark);
    return TL_OK;
}

tl_status tl_gram(tl_context *ctx, const tl_scaled *x, tl_matrix gram) {
    return tl_gram_extend(ctx, x, 0, gram);
}

tl_status tl_gram_extend(tl_context *ctx, const tl_scaled *x, size_t known, tl_matrix gram) {
    const size_t known_rows = tl_size_min(known, gram.rows - 1) / BLOCK * BLOCK;
    return form(ctx, (gram_job){.x = x, .precision = TL_FLOAT64, .known_rows = known_rows}, gram);
}

tl_status tl_gram_narrow(tl_context *ctx, const tl_scaled *x, double gain, tl_matrix gram) {
    return form(ctx, (gram_job){.x = x, .precision = TL_FLOAT32, .gain = gain}, gram);
}

tl_status tl_gram_center(tl_context *ctx, tl_matrix gram) {
    const size_t n = gram.rows;
    TL_SCRATCH(ctx, double, means, n);
    TL_TRY(tl_scaled_row_means(ctx, &(tl_scaled){.values = tl_matrix_view(gram)}, means));
    double mean = 0;
    for (size_t i = 0; i < n; i++)
        mean += means[i] / (double)n;
    for (size_t i = 0; i < n && tl_poll(ctx) == TL_OK; i++)
        for (size_t j = 0; j < n; j++)
            tl_row(gram, i)[j] += mean - (means[i] + means[j]);
    return tl_poll(ctx);
}

size_t tl_gram_rank(const double *eigenvalues, size_t count) {
    size_t rank = 0;
    while (rank < count && eigenvalues[rank] > fmax(0, 1e-13 * eigenvalues[0]))
        rank++;
    return rank;
}
