/* Normalised recordings and other scaled matrices, and the passes over them. */
#include "bind/numerics/scaled.h"

#include <lauxlib.h>
#include <string.h>

#include "bind/arguments.h"
#include "bind/call.h"
#include "bind/storage.h"
#include "bind/topic.h"
#include "linalg/gram.h"
#include "linalg/matrix.h"
#include "methods/normalize.h"

tl_tensor tl_check_matrix_view(lua_State *L, int index, const char *name) {
    const tl_tensor t = tl_check_tensor(L, index, name);
    if (t.shape.rank != 2)
        tl_raise(L, "%s must have 2 axes, got the shape %s", name, tl_shape_text(t.shape).text);
    return t;
}

tl_matrix tl_check_square(lua_State *L, int index, const char *name) {
    const tl_shape shape = tl_check_matrix_view(L, index, name).shape;
    if (shape.extent[0] != shape.extent[1])
        tl_raise(L, "%s must be square, got the shape %s", name, tl_shape_text(shape).text);
    return tl_check_matrix(L, index, name);
}

static const double *optional_vector(lua_State *L, int index, const char *key, size_t length) {
    return lua_getfield(L, index, key) == LUA_TNIL ? NULL : tl_check_vector(L, -1, key, length);
}

tl_scaled tl_check_scaled(lua_State *L, int index) {
    luaL_checktype(L, index, LUA_TTABLE);
    lua_getfield(L, index, "values");
    tl_scaled x = {.values = tl_check_matrix_view(L, -1, "values")};
    if (lua_getfield(L, index, "appended") != LUA_TNIL) {
        x.appended = tl_check_matrix_view(L, -1, "appended");
        tl_check_has_shape(L, -1, "appended",
                           TL_SHAPE(x.appended.shape.extent[0], tl_scaled_cols(&x)));
    }
    x.row_offset = optional_vector(L, index, "row_offset", tl_scaled_rows(&x));
    x.row_scale = optional_vector(L, index, "row_scale", tl_scaled_rows(&x));
    x.col_offset = optional_vector(L, index, "col_offset", tl_scaled_cols(&x));
    x.col_scale = optional_vector(L, index, "col_scale", tl_scaled_cols(&x));
    x.row_mean = optional_vector(L, index, "row_mean", tl_scaled_rows(&x));
    return x;
}

void tl_set_vector(lua_State *L, const char *key, const double *values, size_t length) {
    if (!values)
        return;
    memcpy(tl_push_vector(L, length), values, length * sizeof *values);
    lua_setfield(L, -2, key);
}

/* Copies the offsets and scales to Lua during the call, before the arena is freed. */
static int store_vectors(lua_State *L) {
    const tl_scaled *x = lua_touserdata(L, 1);
    tl_set_vector(L, "row_offset", x->row_offset, tl_scaled_rows(x));
    tl_set_vector(L, "row_scale", x->row_scale, tl_scaled_rows(x));
    tl_set_vector(L, "col_offset", x->col_offset, tl_scaled_cols(x));
    tl_set_vector(L, "col_scale", x->col_scale, tl_scaled_cols(x));
    return 0;
}

static tl_status describe(tl_call *call, tl_scaled x, size_t width, tl_normalization how,
                          int table) {
    TL_TRY(tl_normalize(&call->context, width, how, &x));
    return tl_call_back(call, store_vectors, &x, table);
}

/* The stack at `index` as a matrix [frames, pixels], and as a field of the table on top. */
static tl_tensor set_flattened(lua_State *L, const char *key, int index, tl_stack stack) {
    const tl_tensor flat =
        tl_tensor_dense(stack.data, TL_FLOAT32, TL_SHAPE(stack.frames, tl_stack_pixels(stack)));
    tl_push_view(L, index, flat);
    lua_setfield(L, -2, key);
    return flat;
}

static int normalize(lua_State *L) {
    enum { FRAMES = 1, HOW, APPENDED, RESULT };
    lua_settop(L, APPENDED);
    const tl_stack stack = tl_check_stack(L, FRAMES, "the frames");
    const tl_normalization how = luaL_checkoption(L, HOW, NULL, tl_normalization_names);
    lua_newtable(L);
    tl_scaled x = {.values = set_flattened(L, "values", FRAMES, stack)};
    if (!lua_isnil(L, APPENDED)) {
        const tl_stack more = tl_check_stack(L, APPENDED, "the appended frames");
        tl_check_has_shape(L, APPENDED, "the appended frames",
                           TL_SHAPE(more.frames, stack.rows, stack.cols));
        x.appended = set_flattened(L, "appended", APPENDED, more);
    }
    TL_CALL(L, TL_NO_PROGRESS, ((void)ctx, describe(&call, x, stack.cols, how, RESULT)));
    return 1;
}

static int scaled_copy(lua_State *L) {
    const tl_scaled x = tl_check_scaled(L, 1);
    const tl_tensor out =
        tl_push_unfilled(L, x.values.dtype, TL_SHAPE(tl_scaled_rows(&x), tl_scaled_cols(&x)));
    TL_CALL(L, TL_NO_PROGRESS, tl_scaled_copy(ctx, &x, out));
    return 1;
}

static int apply_scaling(lua_State *L) {
    const tl_scaled x = tl_check_scaled(L, 1);
    if (x.appended.data || !tl_tensor_is_dense(&x.values))
        tl_raise(L, "the values must be dense, with none appended");
    TL_CALL(L, TL_NO_PROGRESS, tl_scaled_copy(ctx, &x, x.values));
    return 0;
}

static int row_means(lua_State *L) {
    const tl_scaled x = tl_check_scaled(L, 1);
    double *means = tl_push_vector(L, tl_scaled_rows(&x));
    TL_CALL(L, TL_NO_PROGRESS, tl_scaled_row_means(ctx, &x, means));
    return 1;
}

static int column_means(lua_State *L) {
    const tl_scaled x = tl_check_scaled(L, 1);
    double *means = tl_push_vector(L, tl_scaled_cols(&x));
    TL_CALL(L, TL_NO_PROGRESS, tl_scaled_col_moments(ctx, &x, means, NULL));
    return 1;
}

static int gram(lua_State *L) {
    enum { X = 1, PROGRESS, KNOWN };
    lua_settop(L, KNOWN);
    const tl_matrix known =
        lua_isnil(L, KNOWN) ? (tl_matrix){0} : tl_check_square(L, KNOWN, "the known products");
    const tl_scaled x = tl_check_scaled(L, X);
    if (known.rows > tl_scaled_rows(&x))
        tl_raise(L, "the known products must be of at most %zu rows, got %zu", tl_scaled_rows(&x),
                 known.rows);
    const tl_matrix out = tl_push_matrix(L, tl_scaled_rows(&x), tl_scaled_rows(&x));
    for (size_t row = 0; row < known.rows; row++)
        memcpy(tl_row(out, row), tl_row(known, row), known.cols * sizeof(double));
    TL_CALL(L, PROGRESS, tl_gram_extend(ctx, &x, known.rows, out));
    return 1;
}

static int narrow_gram(lua_State *L) {
    lua_settop(L, 2);
    const tl_scaled x = tl_check_scaled(L, 1);
    const tl_matrix out = tl_push_matrix(L, tl_scaled_rows(&x), tl_scaled_rows(&x));
    TL_CALL(L, 2, tl_gram_narrow(ctx, &x, 1, out));
    return 1;
}

static int combine_rows(lua_State *L) {
    const tl_matrix weights = tl_check_matrix(L, 1, "the weights");
    const tl_dtype dtype = tl_check_dtype(L, 3);
    const tl_scaled x = tl_check_scaled(L, 2);
    tl_check_has_shape(L, 1, "the weights", TL_SHAPE(weights.rows, tl_scaled_rows(&x)));
    const tl_tensor out = tl_push_unfilled(L, dtype, TL_SHAPE(weights.rows, tl_scaled_cols(&x)));
    TL_CALL(L, TL_NO_PROGRESS, tl_scaled_combine(ctx, weights, &x, out));
    tl_check_finite(L, -1, "the result");
    return 1;
}

static int project_rows(lua_State *L) {
    const tl_matrix32 weights = tl_check_matrix32(L, 1, "the weights");
    const tl_scaled x = tl_check_scaled(L, 2);
    tl_check_has_shape(L, 1, "the weights", TL_SHAPE(weights.rows, tl_scaled_cols(&x)));
    const tl_matrix out = tl_push_matrix(L, weights.rows, tl_scaled_rows(&x));
    TL_CALL(L, TL_NO_PROGRESS, tl_scaled_project(ctx, weights, &x, out));
    return 1;
}

TL_TOPIC(L) {
    static const luaL_Reg functions[] = {
        {"normalize", normalize},         {"scaled_copy", scaled_copy},
        {"apply_scaling", apply_scaling}, {"row_means", row_means},
        {"column_means", column_means},   {"gram", gram},
        {"narrow_gram", narrow_gram},     {"combine_rows", combine_rows},
        {"project_rows", project_rows},   {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
