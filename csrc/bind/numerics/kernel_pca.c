/* Kernel PCA of the columns of a scaled matrix. */
#include <float.h>
#include <lauxlib.h>

#include "bind/arguments.h"
#include "bind/call.h"
#include "bind/numerics/scaled.h"
#include "bind/storage.h"
#include "bind/topic.h"
#include "learn/kpca/kernel_pca.h"
#include "linalg/matrix.h"
#include "linalg/product.h"

static double number_or_zero(lua_State *L, int index, const char *key) {
    return tl_has_field(L, index, key) ? tl_field_number(L, index, key, DBL_TRUE_MIN, DBL_MAX) : 0;
}

static tl_kernel_options check_options(lua_State *L, int index) {
    static const char *const solvers[] = {"landmarks", "exact", NULL};
    luaL_checktype(L, index, LUA_TTABLE);
    lua_getfield(L, index, "seed");
    const uint64_t seed = (uint64_t)luaL_checkinteger(L, -1);
    lua_pop(L, 1);
    const tl_kernel_width width = {.tau = number_or_zero(L, index, "tau"),
                                   .tau_factor = number_or_zero(L, index, "tau_factor"),
                                   .resolution = number_or_zero(L, index, "resolution")};
    return (tl_kernel_options){.width = width,
                               .center = tl_field_boolean(L, index, "center"),
                               .exact = tl_field_choice(L, index, "solver", solvers) == 1,
                               .seed = seed};
}

/* A new matrix, as a field of the table on top of the stack. */
static tl_matrix set_matrix(lua_State *L, const char *key, size_t rows, size_t cols) {
    const tl_matrix matrix = tl_push_matrix(L, rows, cols);
    lua_setfield(L, -2, key);
    return matrix;
}

/* The fit lies in the arena, which is freed when the call ends, so the callbacks below copy it to
 * Lua during the call. */
static int describe_fit(lua_State *L) {
    const tl_kernel_fit *fit = lua_touserdata(L, 1);
    tl_set_vector(L, "eigenvalues", fit->model.eigenvalues, fit->model.weights.rows);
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
    tl_matrix points, weights, slopes; /* to be filled by the core, which heeds Ctrl-C */
} kept_model;

static int describe_model(lua_State *L) {
    kept_model *kept = lua_touserdata(L, 1);
    const tl_kernel_model *model = &kept->fit.model;
    const size_t features = tl_kernel_samples_features(&model->points);
    lua_newtable(L);
    kept->points = set_matrix(L, "points", features, model->weights.cols);
    kept->weights = set_matrix(L, "weights", model->weights.rows, model->weights.cols);
    kept->slopes = set_matrix(L, "slopes", model->weights.rows, features);
    tl_set_vector(L, "origin", kept->fit.origin, features);
    tl_set_vector(L, "biases", model->biases, model->weights.rows);
    tl_set_number(L, "gain", model->points.gain);
    lua_setfield(L, -2, "model");
    return 0;
}

typedef struct {
    tl_scaled x;
    tl_kernel_options options;
    bool keep_model;
    tl_matrix scores;
    int result; /* its place on the stack */
} request;

static tl_status fit_and_describe(tl_context *ctx, tl_call *call, const request *asked) {
    kept_model kept;
    TL_TRY(tl_kernel_pca(ctx, &asked->x, asked->options, asked->scores, &kept.fit));
    TL_TRY(tl_call_back(call, describe_fit, &kept.fit, asked->result));
    if (!asked->keep_model)
        return TL_OK;
    TL_TRY(tl_call_back(call, describe_model, &kept, asked->result));
    TL_TRY(tl_scaled_copy(ctx, &kept.fit.model.points.values, tl_matrix_view(kept.points)));
    if (kept.fit.model.slopes.data)
        TL_TRY(tl_matrix_copy(ctx, tl_matrix_view(kept.fit.model.slopes), kept.slopes));
    return tl_matrix_copy(ctx, tl_matrix_view(kept.fit.model.weights), kept.weights);
}

static int kernel_pca(lua_State *L) {
    enum { X = 1, OPTIONS, PROGRESS };
    lua_settop(L, PROGRESS);
    request asked = {.options = check_options(L, OPTIONS)};
    asked.x = tl_check_scaled(L, X);
    asked.keep_model = tl_field_boolean(L, OPTIONS, "keep_model");
    const size_t components = tl_field_size(L, OPTIONS, "components", 1, TL_KERNEL_MAX_COMPONENTS);
    lua_newtable(L);
    asked.result = lua_gettop(L);
    asked.scores = set_matrix(L, "scores", components, tl_scaled_cols(&asked.x));
    TL_CALL(L, PROGRESS, fit_and_describe(ctx, &call, &asked));
    return 1;
}

static int check_kernel_width(lua_State *L) {
    const tl_kernel_options options = check_options(L, 2);
    const tl_scaled x = tl_check_scaled(L, 1);
    tl_kernel_pilot pilot;
    TL_CALL(L, TL_NO_PROGRESS, tl_run_kernel_pilot(ctx, &x, options.width, &pilot));
    return 0;
}

static int kernel_transform(lua_State *L) {
    enum { X = 1, POINTS, ORIGIN, GAIN, WEIGHTS, SLOPES, BIASES, PROGRESS };
    lua_settop(L, PROGRESS);
    const tl_tensor x = tl_check_matrix_view(L, X, "X");
    tl_check_finite(L, X, "X");
    const tl_matrix points = tl_check_matrix(L, POINTS, "the model's points");
    if (x.shape.extent[1] != points.rows)
        tl_raise(L, "X must have the model's %zu columns, got %zu", points.rows, x.shape.extent[1]);
    const tl_kernel_samples samples = {
        {.values = tl_transposed(x),
         .row_mean = tl_check_vector(L, ORIGIN, "the model's origin", points.rows)},
        tl_check_number(L, GAIN, "the model's gain", 0, DBL_MAX)};
    const tl_matrix weights = tl_check_matrix(L, WEIGHTS, "the model's weights");
    tl_check_has_shape(L, WEIGHTS, "the model's weights", TL_SHAPE(weights.rows, points.cols));
    const tl_matrix slopes = tl_check_matrix(L, SLOPES, "the model's slopes");
    tl_check_has_shape(L, SLOPES, "the model's slopes", TL_SHAPE(weights.rows, points.rows));
    const tl_kernel_model model = {
        .points = tl_kernel_samples_like(&samples, points),
        .weights = weights,
        .slopes = slopes,
        .biases = tl_check_vector(L, BIASES, "the model's biases", weights.rows)};
    const tl_matrix scores = tl_push_matrix(L, weights.rows, x.shape.extent[0]);
    TL_CALL(L, PROGRESS, tl_kernel_transform(ctx, &model, &samples, scores));
    return 1;
}

TL_TOPIC(L) {
    static const luaL_Reg functions[] = {{"kernel_pca", kernel_pca},
                                         {"check_kernel_width", check_kernel_width},
                                         {"kernel_transform", kernel_transform},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
