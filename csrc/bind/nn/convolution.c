/* A convolution or a transposed one, in the type of its first tensor. Each function takes first the
 * layer's settings: { kernel, stride, padding, transposed }. */
#include "nn/fast/convolution.h"

#include <lauxlib.h>

#include "base/parallel.h"
#include "base/size.h"
#include "bind/arguments.h"
#include "bind/call.h"
#include "bind/nn/operands.h"
#include "bind/storage.h"
#include "bind/topic.h"

enum { MOST = 256 };

static tl_image_shape image_shape(tl_shape shape) {
    return (tl_image_shape){shape.extent[1], shape.extent[2], shape.extent[3]};
}

static tl_shape weight_shape(const tl_convolution *pass) {
    return TL_SHAPE(pass->coarse.channels, pass->fine.channels, pass->kernel, pass->kernel);
}

/* The pass from the source at index 2 to a target of the given shape, by the weight at index 3. */
static tl_convolution check_pass(lua_State *L, bool backward, tl_dtype dtype, tl_shape target) {
    const tl_tensor source = tl_check_dense(L, 2, "the images", dtype, 4);
    if (target.rank != 4 || target.extent[0] != source.shape.extent[0])
        tl_raise(L, "both sides must have the shape [%zu, channels, rows, cols], got %s",
                 source.shape.extent[0], tl_shape_text(target).text);
    const bool upward = tl_field_boolean(L, 1, "transposed") != backward;
    tl_convolution pass = {.batch = target.extent[0],
                           .kernel = tl_field_size(L, 1, "kernel", 1, MOST),
                           .stride = tl_field_size(L, 1, "stride", 1, MOST),
                           .padding = tl_field_size(L, 1, "padding", 0, MOST),
                           .fine = image_shape(upward ? target : source.shape),
                           .coarse = image_shape(upward ? source.shape : target),
                           .upward = upward,
                           .source = source.data};
    pass.weight = tl_check_operand(L, 3, "weight", dtype, weight_shape(&pass)).data;
    return pass;
}

/* The workers' scratch, which the registry keeps from one call to the next. */
static tl_matrix32 kept_scratch(lua_State *L) {
    static const char KEY = 0;
    const size_t workers = tl_size_min(tl_thread_count(), TL_MOST_CONVOLUTION_TASKS);
    const tl_shape shape = TL_SHAPE(workers, TL_USUAL_SCRATCH_FLOATS);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &KEY);
    const tl_tensor *kept = lua_touserdata(L, -1);
    if (kept && tl_shape_equal(kept->shape, shape))
        return (tl_matrix32){kept->data, workers, TL_USUAL_SCRATCH_FLOATS};
    float *data = tl_push_unfilled(L, TL_FLOAT32, shape).data;
    lua_rawsetp(L, LUA_REGISTRYINDEX, &KEY);
    return (tl_matrix32){data, workers, TL_USUAL_SCRATCH_FLOATS};
}

static void run(lua_State *L, tl_dtype dtype, const tl_convolution *pass, tl_fusion fusion) {
    const tl_matrix32 kept = dtype == TL_FLOAT32 ? kept_scratch(L) : (tl_matrix32){0};
    TL_CALL(L, TL_NO_PROGRESS,
            dtype == TL_FLOAT32 ? tl_fast_convolution_run(ctx, pass, fusion, kept)
                                : tl_convolution_run(ctx, pass));
}

/* (settings, x, weight, bias?, y, slope?, input_norms?, sums?) writes y. tl_fusion has the last
 * three. */
static int forward(lua_State *L) {
    lua_settop(L, 8);
    const tl_dtype dtype = tl_check_tensor(L, 2, "the input").dtype;
    const tl_shape shape = tl_check_tensor(L, 5, "the output").shape;
    tl_convolution pass = check_pass(L, false, dtype, shape);
    pass.bias = tl_optional_operand(L, 4, "bias", dtype, TL_SHAPE(shape.extent[1])).data;
    pass.target = tl_check_output(L, 5, "the output", dtype, shape).data;
    run(L, dtype, &pass,
        (tl_fusion){.slope = tl_check_slope(L, 6, dtype),
                    .input_norms =
                        tl_check_norms(L, 7, dtype, tl_convolution_source(&pass).channels),
                    .sums = tl_check_sums(L, 8, shape.extent[1])});
    return 0;
}

/* (settings, d_y, weight, x, d_x?, d_weight?, d_bias?, input_norms?, sums?, output_norms?, y?,
 * slope?) writes d_x, and adds to the next two. tl_fusion has the last five. */
static int backward(lua_State *L) {
    lua_settop(L, 12);
    const tl_dtype dtype = tl_check_tensor(L, 2, "the gradient").dtype;
    const tl_tensor x = tl_check_dense(L, 4, "the input", dtype, 4);
    tl_convolution pass = check_pass(L, true, dtype, x.shape);
    const tl_shape bias = TL_SHAPE(tl_convolution_source(&pass).channels);
    pass.input = x.data;
    pass.target = tl_optional_output(L, 5, "the input's gradient", dtype, x.shape).data;
    pass.d_weight = tl_optional_output(L, 6, "weight_gradient", dtype, weight_shape(&pass)).data;
    if (pass.d_weight)
        pass.d_bias = tl_optional_output(L, 7, "bias_gradient", dtype, bias).data;
    tl_fusion fusion = {.backward = true,
                        .slope = tl_check_slope(L, 12, dtype),
                        .input_norms = tl_check_norms(L, 8, dtype, x.shape.extent[1]),
                        .output_norms = tl_check_norms(L, 10, dtype, bias.extent[0])};
    if (fusion.input_norms && pass.target)
        fusion.sums = tl_check_sums(L, 9, x.shape.extent[1]);
    const tl_shape output = tl_check_tensor(L, 2, "the gradient").shape;
    if (fusion.output_norms || fusion.slope != 1)
        fusion.output = tl_check_operand(L, 11, "the output", dtype, output).data;
    run(L, dtype, &pass, fusion);
    return 0;
}

TL_TOPIC(L) {
    static const luaL_Reg functions[] = {
        {"convolution_forward", forward}, {"convolution_backward", backward}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
