/* Kernel PCA of a matrix, and of a recording's pixels. */
#include <float.h>
#include <lauxlib.h>

#include "bind/arguments.h"
#include "bind/call.h"
#include "bind/storage.h"
#include "bind/topic.h"
#include "learn/kernel_pca.h"
#include "linalg/matrix.h"
#include "linalg/product.h"
#include "thermal/normalize.h"

/* The stack of both solvers. */
enum { DATA = 1, OPTIONS, PROGRESS, RESULT };

/* Frames that are scaled to 0..1 and differ by less than this differ by float32's rounding. */
static const double FRAME_RESOLUTION = 1e-6;

static tl_kernel_options check_options(lua_State *L, size_t features) {
    static const char *const solvers[] = {"landmarks", "exact", NULL};
    if (features > TL_KERNEL_MAX_FEATURES)
        tl_raise(L, "a sample may have at most %d values, got %zu", TL_KERNEL_MAX_FEATURES, features);
    luaL_checktype(L, OPTIONS, LUA_TTABLE);
    lua_settop(L, PROGRESS);
    lua_getfield(L, OPTIONS, "seed");
    const uint64_t seed = (uint64_t)luaL_checkinteger(L, -1);
    lua_pop(L, 1);
    return (tl_kernel_options){
        .tau = tl_has_field(L, OPTIONS, "tau") ? tl_field_number(L, OPTIONS, "tau", DBL_MIN, DBL_MAX) : 0,
        .center = tl_field_boolean(L, OPTIONS, "center"),
        .exact = tl_field_choice(L, OPTIONS, "solver", solvers) == 1,
        .seed = seed};
}

/* A new matrix, as a field of the table on top of the stack. */
static tl_matrix set_matrix(lua_State *L, const char *key, size_t rows, size_t cols) {
    const tl_matrix matrix = tl_push_matrix(L, rows, cols);
    lua_setfield(L, -2, key);
    return matrix;
}

static void set_vector(lua_State *L, const char *key, const double *values, size_t length) {
    const tl_tensor vector = tl_push_tensor(L, TL_FLOAT64, TL_SHAPE(length));
    tl_tensor_write(&vector, 0, length, values);
    lua_setfield(L, -2, key);
}

/* Pushes the result, a table, and gives its scores. */
static tl_matrix push_result(lua_State *L, size_t samples) {
    const size_t components = tl_field_size(L, OPTIONS, "components", 1, TL_KERNEL_MAX_COMPONENTS);
    if (components > samples)
        tl_raise(L, "components must be at most the number of samples, %zu, got %zu", samples,
                 components);
    lua_newtable(L);
    return set_matrix(L, "scores", components, samples);
}

/* The callbacks below fill the result while the fit's scratch memory lasts. */
static int describe_fit(lua_State *L) {
    const tl_kernel_fit *fit = lua_touserdata(L, 1);
    set_vector(L, "eigenvalues", fit->model.eigenvalues, fit->model.weights.rows);
    tl_set_number(L, "tau", fit->tau);
    tl_set_number(L, "residual", fit->residual);
    tl_set_size(L, "rank", fit->rank);
    tl_set_size(L, "landmarks", fit->landmarks);
    lua_pushboolean(L, fit->converged);
    lua_setfield(L, -2, "converged");
    return 0;
}

typedef struct {
    tl_kernel_fit fit;
    tl_matrix points, weights; /* to be filled by the core, which heeds Ctrl-C */
} kept_model;

static int describe_model(lua_State *L) {
    kept_model *kept = lua_touserdata(L, 1);
    const tl_kernel_model *model = &kept->fit.model;
    const size_t features = tl_samples_features(&model->points);
    lua_newtable(L);
    kept->points = set_matrix(L, "points", features, model->weights.cols);
    kept->weights = set_matrix(L, "weights", model->weights.rows, model->weights.cols);
    set_vector(L, "origin", kept->fit.origin, features);
    set_vector(L, "biases", model->biases, model->weights.rows);
    tl_set_number(L, "gain", model->points.gain);
    lua_setfield(L, -2, "model");
    return 0;
}

static tl_status fit_matrix(tl_context *ctx, tl_call *call, tl_tensor x, tl_kernel_options options, tl_matrix scores) {
    kept_model kept;
    TL_TRY(tl_kernel_pca(ctx, &(tl_scaled){.values = tl_transposed(x)}, options, scores, &kept.fit));
    TL_TRY(tl_call_back(call, describe_fit, &kept.fit, RESULT));
    TL_TRY(tl_call_back(call, describe_model, &kept, RESULT));
    TL_TRY(tl_scaled_copy(ctx, &kept.fit.model.points.values, tl_matrix_view(kept.points)));
    return tl_matrix_copy(ctx, tl_matrix_view(kept.fit.model.weights), kept.weights);
}

/* Any view of finite numbers, [samples, features]. */
static tl_tensor check_samples(lua_State *L) {
    const tl_tensor x = tl_check_tensor(L, DATA, "X");
    if (x.shape.rank != 2)
        tl_raise(L, "X must be a matrix, got the shape %s", tl_shape_text(x.shape).text);
    tl_check_finite(L, DATA, "X");
    return x;
}

static int kernel_pca(lua_State *L) {
    const tl_tensor x = check_samples(L);
    const tl_kernel_options options = check_options(L, x.shape.extent[1]);
    const tl_matrix scores = push_result(L, x.shape.extent[0]);
    TL_CALL(L, PROGRESS, fit_matrix(ctx, &call, x, options, scores));
    return 1;
}

static tl_status fit_pixels(tl_context *ctx, tl_call *call, tl_stack stack, tl_normalization how,
                            tl_kernel_options options, tl_matrix scores) {
    tl_scaled pixels;
    tl_kernel_fit fit;
    options.resolution = FRAME_RESOLUTION;
    TL_TRY(tl_normalize(ctx, stack, how, &pixels));
    TL_TRY(tl_kernel_pca(ctx, &pixels, options, scores, &fit));
    return tl_call_back(call, describe_fit, &fit, RESULT);
}

static int kpct(lua_State *L) {
    const tl_stack stack = tl_check_stack(L, DATA, "the frames");
    const tl_kernel_options options = check_options(L, stack.frames);
    const tl_normalization how = tl_field_choice(L, OPTIONS, "normalize", tl_normalization_names);
    const tl_matrix scores = push_result(L, tl_stack_pixels(stack));
    TL_CALL(L, PROGRESS, fit_pixels(ctx, &call, stack, how, options, scores));
    return 1;
}

static int kernel_transform(lua_State *L) {
    enum { POINTS = 2, ORIGIN, GAIN, WEIGHTS, BIASES, REPORT };
    lua_settop(L, REPORT);
    const tl_tensor x = check_samples(L);
    const tl_matrix points = tl_check_matrix(L, POINTS, "the model's points");
    if (x.shape.extent[1] != points.rows)
        tl_raise(L, "X must have the %zu columns that the model was fitted to, got %zu", points.rows,
                 x.shape.extent[1]);
    const tl_samples samples = {
        {.values = tl_transposed(x),
         .row_mean = tl_check_vector(L, ORIGIN, "the model's origin", points.rows)},
        tl_check_number(L, GAIN, "the model's gain", 0, DBL_MAX)};
    const tl_matrix weights = tl_check_matrix(L, WEIGHTS, "the model's weights");
    tl_check_has_shape(L, WEIGHTS, "the model's weights", TL_SHAPE(weights.rows, points.cols));
    const tl_kernel_model model = {
        .points = tl_samples_like(&samples, points),
        .weights = weights,
        .biases = tl_check_vector(L, BIASES, "the model's biases", weights.rows)};
    const tl_matrix scores = tl_push_matrix(L, weights.rows, x.shape.extent[0]);
    TL_CALL(L, REPORT, tl_kernel_transform(ctx, &model, &samples, scores));
    return 1;
}

TL_TOPIC(L) {
    static const luaL_Reg functions[] = {{"kernel_pca", kernel_pca},
                                         {"kernel_transform", kernel_transform},
                                         {"kpct", kpct},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
