#include "linalg/triangular.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "linalg/matrix.h"

bool tl_cholesky(tl_matrix a) {
    /* LAPACK is column-major: its upper triangle is our lower one. */
    if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', (int)a.rows, a.data, (int)a.rows) != 0)
        return false;
    for (size_t i = 0; i < a.rows; i++)
        memset(tl_row(a, i) + i + 1, 0, (a.rows - i - 1) * sizeof(double));
    return isfinite(tl_trace(a));
}

void tl_solve_triangular(tl_triangle triangle, tl_matrix t, tl_matrix b) {
    cblas_dtrsm(CblasRowMajor, CblasLeft, CblasLower,
                triangle == TL_LOWER ? CblasNoTrans : CblasTrans, CblasNonUnit, (int)b.rows,
                (int)b.cols, 1, t.data, (int)t.cols, b.data, (int)b.cols);
}
