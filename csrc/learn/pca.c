#include "learn/pca.h"

#include "linalg/gram.h"
#include "linalg/matrix.h"
#include "linalg/product.h"
#include "linalg/sign.h"
#include "linalg/spectral/eigsh.h"

tl_status tl_principal_axes(tl_context *ctx, tl_matrix gram, double *values, tl_matrix axes) {
    TL_TRY(tl_eigsh_matrix(ctx, gram, values, axes));
    const size_t rank = tl_gram_rank(values, axes.rows);
    if (rank == 0)
        return TL_FAIL(ctx, "the data have no variance, so there is no component to find");
    for (size_t i = rank; i < axes.rows; i++)
        values[i] = 0;
    return TL_OK;
}

tl_status tl_pca(tl_context *ctx, const tl_centered *x, tl_pca_model *model) {
    const tl_matrix components = model->components;
    const size_t samples = model->scores.rows, k = components.rows;
    const bool wide = samples < components.cols;
    const size_t side = wide ? samples : components.cols;
    TL_SCRATCH_MATRIX(ctx, gram, side, side);
    TL_SCRATCH_MATRIX(ctx, sample_axes, k, side);
    TL_SCRATCH(ctx, double, signs, k);
    TL_TRY(tl_gram(ctx, wide ? &x->by_sample : &x->by_feature, gram));
    TL_TRY(tl_principal_axes(ctx, gram, model->variances, wide ? sample_axes : components));
    if (wide)
        TL_TRY(tl_scaled_combine(ctx, sample_axes, &x->by_sample, tl_matrix_view(components)));
    for (size_t i = 0; i < k && model->variances[i] > 0; i++)
        tl_scale(tl_row(components, i), 1 / tl_norm(tl_row(components, i), components.cols),
                 components.cols);
    const tl_tensor score_rows = tl_transposed(tl_matrix_view(model->scores));
    TL_TRY(tl_scaled_combine(ctx, components, &x->by_feature, score_rows));
    TL_TRY(tl_orient(ctx, score_rows, signs));
    for (size_t i = 0; i < k; i++)
        tl_scale(tl_row(components, i), signs[i], components.cols);
    tl_scale(model->variances, 1 / (double)samples, k);
    model->total_variance = tl_trace(gram) / (double)samples;
    return TL_OK;
}
