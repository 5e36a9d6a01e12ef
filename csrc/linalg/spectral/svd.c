/* QR first, then LAPACK's divide and conquer on the small triangle (Chan, ACM TOMS 8, 1982). */
#include "linalg/spectral/svd.h"

#include <float.h>
#include <lapacke.h>
#include <limits.h>

#include "linalg/matrix.h"
#include "linalg/product.h"
#include "linalg/qr.h"
#include "linalg/spectral/stoppable.h"

typedef struct {
    tl_matrix square, u, right; /* [n, n] */
    double *values;
    tl_matrix work; /* [1, what LAPACK needs] */
    lapack_int *indices;
} svd_job;

/* Factors square = u diag(values) right, with the left vectors as u's columns. Overwrites
 * `square`. */
static bool decompose_square(const void *argument) {
    const svd_job *job = argument;
    const int n = (int)job->square.rows;
    /* LAPACK is column-major and sees the transpose, so the two sides change places. */
    return LAPACKE_dgesdd_work(LAPACK_COL_MAJOR, 'S', n, n, job->square.data, n, job->values,
                               job->right.data, n, job->u.data, n, job->work.data,
                               (int)job->work.cols, job->indices) == 0;
}

tl_status tl_svd(tl_context *ctx, tl_tensor a, tl_matrix left, double *values, tl_matrix right) {
    const size_t m = a.shape.extent[0], n = a.shape.extent[1];
    if (m < n)
        return tl_svd(ctx, tl_transposed(a), right, values, left);
    const tl_block *mark = tl_mark(ctx);
    TL_SCRATCH_MATRIX(ctx, q_rows, n, m);
    TL_SCRATCH_MATRIX(ctx, r, n, n);
    TL_SCRATCH_MATRIX(ctx, u, n, n);
    TL_SCRATCH_MATRIX(ctx, work, 1, tl_size_mul(n, 4 * n + 200));
    TL_SCRATCH(ctx, lapack_int, indices, 8 * n);
    TL_TRY(tl_reserve_for_child(ctx, n, 3));
    if (work.cols > INT_MAX)
        return TL_FAIL(ctx, "a shorter side of %zu is more than LAPACK's 32-bit indices can reach",
                       n);
    TL_TRY(tl_qr(ctx, a, q_rows, r));
    double unit;
    TL_TRY(tl_matrix_rescale(ctx, r, &unit));
    const size_t bytes = n * n * sizeof(double);
    const tl_decomposition step = {
        .run = decompose_square,
        .job = &(svd_job){r, u, right, values, work, indices},
        .side = n,
        .results = {{values, n * sizeof(double)}, {u.data, bytes}, {right.data, bytes}}};
    TL_TRY(tl_decompose_stoppably(ctx, &step));
    tl_scale(values, unit, n);
    TL_TRY(tl_matrix_product(ctx, TL_AT_B, u, q_rows, 0, left));
    tl_release(ctx, mark);
    return TL_OK;
}

tl_status tl_least_squares(tl_context *ctx, tl_tensor a, tl_matrix b, tl_matrix x, size_t *rank) {
    const size_t m = b.rows, n = x.rows, k = tl_size_min(m, n);
    const tl_block *mark = tl_mark(ctx);
    TL_SCRATCH_MATRIX(ctx, left, k, m);
    TL_SCRATCH_MATRIX(ctx, right, k, n);
    TL_SCRATCH_MATRIX(ctx, weights, k, b.cols);
    TL_SCRATCH(ctx, double, values, k);
    TL_TRY(tl_svd(ctx, a, left, values, right));
    TL_TRY(tl_matrix_product(ctx, TL_A_B, left, b, 0, weights));
    const double least = (double)tl_size_max(m, n) * DBL_EPSILON * values[0];
    size_t kept = 0;
    for (size_t i = 0; i < k; i++) {
        kept += values[i] > least;
        for (size_t j = 0; j < b.cols; j++)
            tl_row(weights, i)[j] = values[i] > least ? tl_row(weights, i)[j] / values[i] : 0;
    }
    if (rank)
        *rank = kept;
    TL_TRY(tl_matrix_product(ctx, TL_AT_B, right, weights, 0, x));
    tl_release(ctx, mark);
    return TL_OK;
}
