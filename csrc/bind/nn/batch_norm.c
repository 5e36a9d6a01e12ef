/* Batch norm, in the type of its input. Both passes take first (x, state, training, slope?, sums?).
 * The state carries the forward pass's figures to the backward one: [STATE_ROWS, channels],
 * float64.
 */
#include "nn/fast/batch_norm.h"

#include <lauxlib.h>

#include "base/size.h"
#include "bind/arguments.h"
#include "bind/call.h"
#include "bind/nn/operands.h"
#include "bind/topic.h"

enum { WEIGHT, BIAS, MEAN, VARIANCE, D_WEIGHT, D_BIAS, STATE_ROWS };

typedef struct {
    tl_fast_batch_norm layer;
    tl_tensor x;
    double *rows[STATE_ROWS];
    size_t channels;
} norm_call;

static norm_call check_call(lua_State *L) {
    const tl_dtype dtype = tl_check_tensor(L, 1, "the input").dtype;
    const tl_tensor x = tl_check_dense(L, 1, "the input", dtype, TL_ANY_RANK);
    const size_t batch = x.shape.extent[0], channels = tl_check_matrix(L, 2, "the state").cols;
    double *state =
        tl_check_output(L, 2, "the state", TL_FLOAT64, TL_SHAPE(STATE_ROWS, channels)).data;
    if (x.shape.rank < 2 || x.shape.extent[1] != channels)
        tl_raise(L, "the input must have the shape [batch, %zu, ...], got %s", channels,
                 tl_shape_text(x.shape).text);
    norm_call pass = {.x = x, .channels = channels};
    for (size_t row = 0; row < STATE_ROWS; row++)
        pass.rows[row] = state + row * channels;
    pass.layer.plain = (tl_batch_norm){.batch = batch,
                                       .channels = channels,
                                       .pixels = tl_shape_count(x.shape) / batch / channels,
                                       .training = lua_toboolean(L, 3),
                                       .x = x.data,
                                       .weight = pass.rows[WEIGHT],
                                       .bias = pass.rows[BIAS],
                                       .mean = pass.rows[MEAN],
                                       .variance = pass.rows[VARIANCE]};
    pass.layer.slope = tl_check_slope(L, 4, dtype);
    pass.layer.sums = tl_check_sums(L, 5, channels);
    return pass;
}

static tl_tensor check_per_channel(lua_State *L, int index, const char *name, size_t channels) {
    tl_check_has_shape(L, index, name, TL_SHAPE(channels));
    return tl_check_tensor(L, index, name);
}

/* t = keep t + weight values */
static void blend_into(const tl_tensor *t, double keep, double weight, const double *values) {
    enum { RUN = 64 };
    double items[RUN];
    for (size_t first = 0; first < t->shape.extent[0]; first += RUN) {
        const size_t count = tl_size_min(RUN, t->shape.extent[0] - first);
        tl_tensor_read(t, first, count, items);
        for (size_t i = 0; i < count; i++)
            items[i] = keep * items[i] + weight * values[first + i];
        tl_tensor_write(t, first, count, items);
    }
}

/* (..., weight, bias, running_mean, running_variance, y, norms?) writes y, or in float32 the norms
 * in its place. In training it updates the running statistics. */
static int forward(lua_State *L) {
    static const char *const names[] = {"weight", "bias", "running_mean", "running_variance"};
    lua_settop(L, 11);
    const norm_call pass = check_call(L);
    const tl_batch_norm *plain = &pass.layer.plain;
    tl_tensor own[VARIANCE + 1];
    for (int row = WEIGHT; row <= VARIANCE; row++) {
        own[row] = check_per_channel(L, 6 + row, names[row], pass.channels);
        tl_tensor_read(&own[row], 0, pass.channels, pass.rows[row]);
    }
    void *y = NULL;
    tl_channel_norm *norms = tl_check_norms(L, 11, pass.x.dtype, pass.channels);
    if (!norms)
        y = tl_check_output(L, 10, "the output", pass.x.dtype, pass.x.shape).data;
    TL_CALL(L, TL_NO_PROGRESS,
            pass.x.dtype == TL_FLOAT32 ? tl_fast_batch_norm_forward(ctx, &pass.layer, y, norms)
                                       : tl_batch_norm_forward(ctx, plain, y));
    if (plain->training) {
        const double count = (double)(plain->batch * plain->pixels), share = TL_BATCH_NORM_MOMENTUM;
        const double unbiased = count > 1 ? count / (count - 1) : 1;
        blend_into(&own[MEAN], 1 - share, share, plain->mean);
        blend_into(&own[VARIANCE], 1 - share, share * unbiased, plain->variance);
    }
    return 0;
}

/* (..., gradient, d_weight?, d_bias?, norms?) turns the gradient by y into that by x, and adds to
 * the other two. */
static int backward(lua_State *L) {
    lua_settop(L, 9);
    const norm_call pass = check_call(L);
    void *gradient = tl_check_output(L, 6, "the gradient", pass.x.dtype, pass.x.shape).data;
    tl_channel_norm *norms = tl_check_norms(L, 9, pass.x.dtype, pass.channels);
    double *d_weight = pass.rows[D_WEIGHT], *d_bias = pass.rows[D_BIAS];
    TL_CALL(L, TL_NO_PROGRESS,
            pass.x.dtype == TL_FLOAT32
                ? tl_fast_batch_norm_backward(ctx, &pass.layer, gradient, d_weight, d_bias, norms)
                : tl_batch_norm_backward(ctx, &pass.layer.plain, gradient, d_weight, d_bias));
    if (lua_toboolean(L, 7)) {
        const tl_tensor by_weight = check_per_channel(L, 7, "weight_gradient", pass.channels);
        const tl_tensor by_bias = check_per_channel(L, 8, "bias_gradient", pass.channels);
        blend_into(&by_weight, 1, 1, d_weight);
        blend_into(&by_bias, 1, 1, d_bias);
    }
    return 0;
}

TL_TOPIC(L) {
    static const luaL_Reg functions[] = {
        {"batch_norm_forward", forward}, {"batch_norm_backward", backward}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
