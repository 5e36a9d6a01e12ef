#include "linalg/product.h"

#include <cblas.h>
#include <limits.h>

#include "base/parallel.h"
#include "base/size.h"

/* A tile of the output is one task, and DEPTH terms of it one call: a few tens of milliseconds. */
enum { TILE = 384, DEPTH = 4096 };

static bool runs_along(const tl_tensor *m, size_t axis) {
    return m->shape.extent[axis] == 1 || m->stride[axis] == 1;
}

/* BLAS's leading dimension, for a matrix whose items are adjacent along `axis`. */
static int leading(const tl_tensor *m, size_t axis) {
    return (int)(m->shape.extent[1 - axis] == 1 ? m->shape.extent[axis] : m->stride[1 - axis]);
}

bool tl_product_accepts(const tl_tensor *factor) {
    return runs_along(factor, 1) || runs_along(factor, 0);
}

void tl_product_serial(const tl_tensor *a, const tl_tensor *b, double keep, const tl_tensor *c) {
    const bool a_plain = runs_along(a, 1), b_plain = runs_along(b, 1);
    const CBLAS_TRANSPOSE a_form = a_plain ? CblasNoTrans : CblasTrans;
    const CBLAS_TRANSPOSE b_form = b_plain ? CblasNoTrans : CblasTrans;
    const int m = (int)c->shape.extent[0], n = (int)c->shape.extent[1], k = (int)a->shape.extent[1];
    if (c->dtype == TL_FLOAT32)
        cblas_sgemm(CblasRowMajor, a_form, b_form, m, n, k, 1, a->data, leading(a, a_plain),
                    b->data, leading(b, b_plain), (float)keep, c->data, leading(c, 1));
    else
        cblas_dgemm(CblasRowMajor, a_form, b_form, m, n, k, 1, a->data, leading(a, a_plain),
                    b->data, leading(b, b_plain), keep, c->data, leading(c, 1));
}

typedef struct {
    const tl_context *ctx;
    const tl_tensor *a, *b, *c;
    double keep;
} product_job;

static tl_tensor block_along(const tl_tensor *m, size_t axis, size_t first, size_t most) {
    return tl_tensor_slice(m, axis, first, tl_size_min(most, m->shape.extent[axis] - first));
}

static void multiply_tile(void *argument, size_t tile, size_t worker) {
    (void)worker;
    const product_job *job = argument;
    const size_t across = tl_size_blocks(job->c->shape.extent[1], TILE);
    const size_t row = tile / across * TILE, col = tile % across * TILE;
    const tl_tensor a_rows = block_along(job->a, 0, row, TILE);
    const tl_tensor b_cols = block_along(job->b, 1, col, TILE);
    const tl_tensor c_rows = block_along(job->c, 0, row, TILE);
    const tl_tensor c = block_along(&c_rows, 1, col, TILE);
    for (size_t k = 0; k < job->a->shape.extent[1] && tl_poll(job->ctx) == TL_OK; k += DEPTH) {
        const tl_tensor a = block_along(&a_rows, 1, k, DEPTH),
                        b = block_along(&b_cols, 0, k, DEPTH);
        tl_product_serial(&a, &b, k > 0 ? 1 : job->keep, &c);
    }
}

static tl_status multiply(tl_context *ctx, const tl_tensor *a, const tl_tensor *b, double keep,
                          const tl_tensor *c) {
    const tl_tensor *const matrices[] = {a, b, c};
    for (size_t i = 0; i < 3; i++)
        if (tl_size_max(matrices[i]->stride[0], matrices[i]->stride[1]) > INT_MAX)
            return TL_FAIL(ctx, "a matrix's rows must have at most %d items", INT_MAX);
    product_job job = {ctx, a, b, c, keep};
    const size_t tiles =
        tl_size_blocks(c->shape.extent[0], TILE) * tl_size_blocks(c->shape.extent[1], TILE);
    return tl_parallel(ctx, tiles, multiply_tile, &job);
}

tl_status tl_product(tl_context *ctx, const tl_tensor *a, const tl_tensor *b, const tl_tensor *c) {
    return multiply(ctx, a, b, 0, c);
}

tl_status tl_product_add(tl_context *ctx, const tl_tensor *a, const tl_tensor *b,
                         const tl_tensor *c) {
    return multiply(ctx, a, b, 1, c);
}

tl_status tl_matrix_product(tl_context *ctx, tl_form form, tl_matrix a, tl_matrix b, double keep,
                            tl_matrix c) {
    const tl_tensor left = form == TL_AT_B ? tl_transposed(tl_matrix_view(a)) : tl_matrix_view(a);
    const tl_tensor right = form == TL_A_BT ? tl_transposed(tl_matrix_view(b)) : tl_matrix_view(b);
    const tl_tensor out = tl_matrix_view(c);
    return multiply(ctx, &left, &right, keep, &out);
}
