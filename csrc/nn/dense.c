#include "nn/dense.h"

#include "base/reduce.h"
#include "linalg/product.h"

tl_status tl_dense_forward(tl_context *ctx, tl_matrix x, tl_matrix weight, const double *bias,
                           tl_matrix y) {
    const tl_tensor in = tl_matrix_view(x), out = tl_matrix_view(y);
    const tl_tensor weight_transposed = tl_transposed(tl_matrix_view(weight));
    TL_TRY(tl_product(ctx, &in, &weight_transposed, &out));
    for (size_t sample = 0; sample < y.rows; sample++)
        for (size_t output = 0; output < y.cols; output++)
            y.data[sample * y.cols + output] += bias[output];
    return TL_OK;
}

tl_status tl_dense_backward(tl_context *ctx, tl_matrix x, tl_matrix weight, tl_matrix d_y,
                            tl_matrix d_x, tl_matrix d_weight, double *d_bias) {
    const tl_tensor in = tl_matrix_view(x), weights = tl_matrix_view(weight);
    const tl_tensor d_out = tl_matrix_view(d_y), d_out_transposed = tl_transposed(d_out);
    const tl_tensor d_in = tl_matrix_view(d_x), d_weights = tl_matrix_view(d_weight);
    const tl_tensor d_biases = tl_tensor_dense(d_bias, TL_FLOAT64, TL_SHAPE(d_y.cols));
    TL_TRY(tl_product(ctx, &d_out, &weights, &d_in));
    TL_TRY(tl_product(ctx, &d_out_transposed, &in, &d_weights));
    return tl_tensor_reduce_axis(ctx, TL_SUM, &d_out, 0, &d_biases);
}
