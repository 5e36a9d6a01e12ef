/* Householder reduction to a tridiagonal matrix, divide and conquer on that, and
 * back-transformation of the eigenvectors. These are the steps of LAPACK's dsyevd, taken one by one
 * so that only the vectors that are wanted are transformed back.
 * LAPACK is column-major: its lower triangle is our upper one, and its columns are our rows. */
#include "linalg/spectral/eigh.h"

#include <lapacke.h>
#include <limits.h>
#include <string.h>

#include "linalg/matrix.h"
#include "linalg/spectral/stoppable.h"

enum { LAPACK_BLOCK = 64 };

typedef struct {
    tl_matrix a;         /* overwritten by its reflectors */
    tl_matrix bands;     /* [3, n]: the diagonal, what lies beside it, and the reflectors' scales */
    tl_matrix ascending; /* [n, n]: the eigenvectors */
    tl_matrix work;      /* [1, what the steps need] */
    lapack_int *indices;
    double *values;
    tl_matrix vectors;
} eigh_job;

static size_t index_count(size_t n) {
    return 3 + 5 * n;
}

static bool decompose(const void *argument) {
    const eigh_job *job = argument;
    const size_t side = job->a.rows, wanted = job->vectors.rows;
    const int n = (int)side, work_size = (int)job->work.cols;
    double *diagonal = tl_row(job->bands, 0), *beside = tl_row(job->bands, 1);
    double *scales = tl_row(job->bands, 2), *work = job->work.data;
    LAPACKE_dsytrd_work(LAPACK_COL_MAJOR, 'L', n, job->a.data, n, diagonal, beside, scales, work,
                        work_size);
    if (LAPACKE_dstedc_work(LAPACK_COL_MAJOR, 'I', n, diagonal, beside, job->ascending.data, n,
                            work, work_size, job->indices, (int)index_count(side)) != 0)
        return false;
    for (size_t i = 0; i < wanted; i++) {
        job->values[i] = diagonal[side - 1 - i];
        memcpy(tl_row(job->vectors, i), tl_row(job->ascending, side - 1 - i),
               side * sizeof(double));
    }
    LAPACKE_dormtr_work(LAPACK_COL_MAJOR, 'L', 'L', 'N', n, (int)wanted, job->a.data, n, scales,
                        job->vectors.data, n, work, work_size);
    return true;
}

tl_status tl_eigh(tl_context *ctx, tl_matrix a, double *values, tl_matrix vectors) {
    const size_t n = a.rows;
    const tl_block *mark = tl_mark(ctx);
    TL_SCRATCH_MATRIX(ctx, copy, n, n);
    TL_SCRATCH_MATRIX(ctx, ascending, n, n);
    TL_SCRATCH_MATRIX(ctx, work, 1, n * n + (n + LAPACK_BLOCK + 1) * LAPACK_BLOCK);
    TL_SCRATCH_MATRIX(ctx, bands, 3, n);
    TL_SCRATCH(ctx, lapack_int, indices, index_count(n));
    TL_TRY(tl_reserve_for_child(ctx, n, 2));
    if (work.cols > INT_MAX)
        return TL_FAIL(ctx, "%zu rows are more than LAPACK's 32-bit indices can reach", n);
    for (size_t i = 0; i < n && tl_poll(ctx) == TL_OK; i++) {
        memset(tl_row(copy, i), 0, i * sizeof(double));
        memcpy(tl_row(copy, i) + i, tl_row(a, i) + i, (n - i) * sizeof(double));
    }
    double unit;
    TL_TRY(tl_matrix_rescale(ctx, copy, &unit));
    const tl_decomposition steps = {
        .run = decompose,
        .job = &(eigh_job){copy, bands, ascending, work, indices, values, vectors},
        .side = n,
        .results = {{values, vectors.rows * sizeof(double)},
                    {vectors.data, vectors.rows * n * sizeof(double)}}};
    TL_TRY(tl_decompose_stoppably(ctx, &steps));
    tl_scale(values, unit, vectors.rows);
    tl_release(ctx, mark);
    return TL_OK;
}
