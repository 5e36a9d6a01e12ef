/* Block Lanczos in Davidson's form: the basis grows by the residuals of the leading Ritz vectors,
 * and is kept orthonormal in full. A block of at least k vectors finds repeated eigenvalues.
 * A restart keeps the leading Ritz vectors and those of the step before, which loses almost none
 * of the speed of convergence (GD+k: Stathopoulos, SIAM J. Sci. Comput. 29, 2007). */
#include "linalg/spectral/eigsh.h"

#include <math.h>
#include <string.h>

#include "base/random.h"
#include "linalg/matrix.h"
#include "linalg/orthonormal.h"
#include "linalg/product.h"
#include "linalg/spectral/eigh.h"

/* The capacity of the basis, and the number of Ritz vectors that a restart keeps, as multiples of
 * the block size. */
enum { BASIS_BLOCKS = 6, KEPT_BLOCKS = 2 };

/* An operator is refused as not symmetric beyond this fraction of its norm. Rounding in float32
 * stays well below it. */
static const double MOST_ASYMMETRY = 1e-3;

typedef struct {
    size_t block, size;      /* size: the rows of the basis in use */
    tl_matrix basis, images; /* V and A V: [capacity, n] */
    tl_matrix projected;     /* V A V': [capacity, capacity] */
    tl_matrix previous;      /* the last step's Ritz vectors in the basis: [block, capacity] */
    tl_matrix spare;         /* [(KEPT_BLOCKS + 1) block, n] */
    double *values;          /* all the Ritz values: [capacity] */
    double *errors;          /* the lengths of the leading residuals: [block] */
    double norm, asymmetry;  /* of the operator, as far as the basis shows */
} subspace;

static tl_status allocate(tl_context *ctx, size_t n, size_t block, subspace *s) {
    const size_t capacity = tl_size_min(n, BASIS_BLOCKS * block);
    TL_SCRATCH_MATRIX(ctx, basis, capacity, n);
    TL_SCRATCH_MATRIX(ctx, images, capacity, n);
    TL_SCRATCH_MATRIX(ctx, projected, capacity, capacity);
    TL_SCRATCH_MATRIX(ctx, previous, block, capacity);
    TL_SCRATCH_MATRIX(ctx, spare, (KEPT_BLOCKS + 1) * block, n);
    TL_SCRATCH(ctx, double, values, capacity);
    TL_SCRATCH(ctx, double, errors, block);
    *s = (subspace){block, 0, basis, images, projected, previous, spare, values, errors, 0, 0};
    return TL_OK;
}

/* Fills the first block of the basis with the guesses. Random vectors take the place of missing or
 * linearly dependent ones. */
static tl_status start(tl_context *ctx, const subspace *s, const tl_eigsh_options *options) {
    size_t count = tl_size_min(options->start.rows, s->block);
    if (count > 0) {
        memcpy(s->basis.data, options->start.data, count * s->basis.cols * sizeof(double));
        TL_TRY(tl_orthonormalize(ctx, tl_row_block(s->basis, 0, count), 0, &count));
    }
    tl_random random = tl_random_start(options->seed, 0);
    while (count < s->block) {
        for (size_t row = count; row < s->block && tl_poll(ctx) == TL_OK; row++)
            for (size_t i = 0; i < s->basis.cols; i++)
                tl_row(s->basis, row)[i] = tl_random_uniform(&random) - 0.5;
        TL_TRY(tl_orthonormalize(ctx, tl_row_block(s->basis, 0, s->block), count, &count));
    }
    return TL_OK;
}

/* Fills the rows and the columns of V A V' from `first` on. */
static tl_status project(tl_context *ctx, const subspace *s, size_t first) {
    const size_t count = s->size - first;
    TL_SCRATCH_MATRIX(ctx, across, count, s->size);
    TL_SCRATCH_MATRIX(ctx, down, count, s->size);
    TL_TRY(tl_matrix_product(ctx, TL_A_BT, tl_row_block(s->basis, first, count),
                             tl_row_block(s->images, 0, s->size), 0, across));
    TL_TRY(tl_matrix_product(ctx, TL_A_BT, tl_row_block(s->images, first, count),
                             tl_row_block(s->basis, 0, s->size), 0, down));
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < s->size; j++) {
            tl_row(s->projected, first + i)[j] = tl_row(across, i)[j];
            tl_row(s->projected, j)[first + i] = tl_row(down, i)[j];
        }
    return TL_OK;
}

/* Solves the projected eigenproblem (Rayleigh-Ritz).
 * ritz: [size, size]; its rows are the Ritz vectors, as coefficients of the basis. */
static tl_status solve_projected(tl_context *ctx, subspace *s, tl_matrix ritz) {
    TL_SCRATCH_MATRIX(ctx, even, s->size, s->size);
    TL_SCRATCH_MATRIX(ctx, odd, s->size, s->size);
    for (size_t i = 0; i < s->size; i++)
        for (size_t j = 0; j < s->size; j++) {
            const double upper = tl_row(s->projected, i)[j], lower = tl_row(s->projected, j)[i];
            tl_row(even, i)[j] = upper / 2 + lower / 2;
            tl_row(odd, i)[j] = upper - lower;
        }
    TL_TRY(tl_eigh(ctx, even, s->values, ritz));
    s->asymmetry = tl_norm(odd.data, s->size * s->size);
    for (size_t i = 0; i < s->size; i++)
        s->norm =
            fmax(s->norm, fmax(fabs(s->values[i]), tl_norm(tl_row(s->projected, i), s->size)));
    if (s->asymmetry > MOST_ASYMMETRY * s->norm)
        return TL_FAIL(ctx, "the operator must be linear and symmetric, but u'Av and v'Au differ");
    return TL_OK;
}

/* Leaves the residuals of the leading block in the first rows of `spare`. */
static tl_status measure_residuals(tl_context *ctx, const subspace *s, tl_matrix ritz) {
    const tl_matrix leading = tl_row_block(ritz, 0, s->block),
                    out = tl_row_block(s->spare, 0, s->block);
    TL_TRY(tl_matrix_product(ctx, TL_A_B, leading, tl_row_block(s->basis, 0, s->size), 0, out));
    for (size_t i = 0; i < s->block; i++)
        tl_scale(tl_row(out, i), -s->values[i], out.cols);
    TL_TRY(tl_matrix_product(ctx, TL_A_B, leading, tl_row_block(s->images, 0, s->size), 1, out));
    /* A residual is orthogonal to the basis but for the rounding of past restarts. No step can
     * remove that part, so it is projected out. */
    TL_TRY(tl_project_out(ctx, tl_row_block(s->basis, 0, s->size), out));
    for (size_t i = 0; i < s->block; i++)
        s->errors[i] = tl_norm(tl_row(out, i), out.cols);
    return TL_OK;
}

static tl_status recombine(tl_context *ctx, tl_matrix weights, tl_matrix rows, tl_matrix spare) {
    const tl_matrix combined = tl_row_block(spare, 0, weights.rows);
    TL_TRY(
        tl_matrix_product(ctx, TL_A_B, weights, tl_row_block(rows, 0, weights.cols), 0, combined));
    return tl_matrix_copy(ctx, tl_matrix_view(combined), tl_row_block(rows, 0, weights.rows));
}

/* Shrinks the basis, and rewrites `ritz` for the new one, where the Ritz vectors come first. */
static tl_status restart(tl_context *ctx, subspace *s, tl_matrix *ritz) {
    const size_t kept = KEPT_BLOCKS * s->block;
    for (size_t i = 0; i < s->block; i++)
        memcpy(tl_row(*ritz, kept + i), tl_row(s->previous, i), s->size * sizeof(double));
    TL_TRY(tl_orthonormalize(ctx, tl_row_block(*ritz, 0, kept + s->block), kept, &s->size));
    TL_TRY(recombine(ctx, tl_row_block(*ritz, 0, s->size), s->basis, s->spare));
    TL_TRY(recombine(ctx, tl_row_block(*ritz, 0, s->size), s->images, s->spare));
    *ritz = (tl_matrix){ritz->data, s->block, s->size};
    for (size_t i = 0; i < s->block; i++)
        for (size_t j = 0; j < s->size; j++)
            tl_row(*ritz, i)[j] = i == j;
    TL_TRY(project(ctx, s, 0));
    return measure_residuals(ctx, s, *ritz);
}

/* Appends the residuals that are longer than `enough`; *size becomes the rows of the basis. */
static tl_status expand(tl_context *ctx, subspace *s, tl_matrix ritz, double enough, size_t *size) {
    const size_t capacity = s->basis.rows, n = s->basis.cols;
    if (s->size + s->block > capacity && capacity < n)
        TL_TRY(restart(ctx, s, &ritz));
    memset(s->previous.data, 0, s->block * capacity * sizeof(double));
    size_t count = s->size;
    for (size_t i = 0; i < s->block; i++) {
        memcpy(tl_row(s->previous, i), tl_row(ritz, i), s->size * sizeof(double));
        if (s->errors[i] > enough && count < capacity)
            memcpy(tl_row(s->basis, count++), tl_row(s->spare, i), n * sizeof(double));
    }
    return tl_orthonormalize(ctx, tl_row_block(s->basis, 0, count), s->size, size);
}

/* One iteration: applies the operator to the new rows of the basis, up to *size. If the Ritz
 * vectors have converged, they are written to `vectors` and *size stays; otherwise the basis is
 * expanded and *size grows. */
static tl_status iterate(tl_context *ctx, tl_operator a, subspace *s, double tolerance,
                         tl_matrix vectors, size_t *size, double *residual) {
    const size_t first = s->size, count = *size - first;
    TL_TRY(a.apply(ctx, a.data, tl_row_block(s->basis, first, count),
                   tl_row_block(s->images, first, count)));
    s->size = *size;
    TL_TRY(project(ctx, s, first));
    TL_SCRATCH_MATRIX(ctx, ritz, s->size, s->size);
    TL_TRY(solve_projected(ctx, s, ritz));
    TL_TRY(measure_residuals(ctx, s, ritz));
    double worst = 0;
    for (size_t i = 0; i < vectors.rows; i++)
        worst = fmax(worst, s->errors[i]);
    *residual = worst > 0 ? worst / s->norm : 0;
    /* The asymmetry of V A V' measures the operator's rounding error, which is a floor for the
     * residuals. */
    const double enough = fmax(tolerance * s->norm, 2 * s->asymmetry);
    if (worst <= enough || s->size == vectors.cols)
        return tl_matrix_product(ctx, TL_A_B, tl_row_block(ritz, 0, vectors.rows),
                                 tl_row_block(s->basis, 0, s->size), 0, vectors);
    TL_TRY(expand(ctx, s, ritz, enough, size));
    if (*size == s->size)
        return TL_FAIL(ctx, "the eigenvectors stopped improving at a residual of %.1e", *residual);
    return TL_OK;
}

tl_status tl_eigsh(tl_context *ctx, tl_operator a, tl_eigsh_options options, double *values,
                   tl_matrix vectors, tl_eigsh_report *report) {
    const size_t n = vectors.cols, most = options.max_iterations ? options.max_iterations : 20000;
    const double tolerance = fmax(options.tolerance > 0 ? options.tolerance : 1e-12, 1e-14);
    const tl_block *mark = tl_mark(ctx);
    subspace s;
    TL_TRY(allocate(ctx, n, tl_size_min(n, tl_size_max(options.block, vectors.rows + 2)), &s));
    TL_TRY(start(ctx, &s, &options));
    *report = (tl_eigsh_report){0};
    for (size_t size = s.block; size > s.size; report->iterations++) {
        if (report->iterations == most)
            return TL_FAIL(ctx, "the eigenvectors' residual is still %.1e after %zu iterations",
                           report->residual, most);
        const tl_block *step = tl_mark(ctx);
        TL_TRY(iterate(ctx, a, &s, tolerance, vectors, &size, &report->residual));
        tl_release(ctx, step);
    }
    memcpy(values, s.values, vectors.rows * sizeof *values);
    tl_release(ctx, mark);
    return TL_OK;
}

static tl_status multiply(tl_context *ctx, void *matrix, tl_matrix in, tl_matrix out) {
    return tl_matrix_product(ctx, TL_A_BT, in, *(const tl_matrix *)matrix, 0, out);
}

tl_operator tl_operator_of(tl_matrix *symmetric) {
    return (tl_operator){multiply, symmetric};
}

tl_status tl_eigsh_matrix(tl_context *ctx, tl_matrix a, double *values, tl_matrix vectors) {
    enum { ALWAYS_DENSE = 512, ROWS_PER_VECTOR = 64, MOST_DENSE = 2500 };
    if (a.rows <= tl_size_min(MOST_DENSE, ALWAYS_DENSE + ROWS_PER_VECTOR * vectors.rows))
        return tl_eigh(ctx, a, values, vectors);
    tl_eigsh_report report;
    return tl_eigsh(ctx, tl_operator_of(&a), (tl_eigsh_options){.tolerance = 1e-14}, values,
                    vectors, &report);
}
