#include "bind/arguments.h"

#include <lauxlib.h>
#include <math.h>
#include <string.h>

#include "base/elementwise.h"
#include "bind/call.h"
#include "bind/storage.h"

tl_tensor tl_check_tensor(lua_State *L, int index, const char *name) {
    const tl_tensor *t = luaL_testudata(L, index, TL_TENSOR_TYPE);
    if (!t)
        tl_raise(L, "%s must be a tensor, got %s", name, luaL_typename(L, index));
    return *t;
}

tl_tensor tl_check_dense(lua_State *L, int index, const char *name, tl_dtype dtype, size_t rank) {
    index = lua_absindex(L, index);
    tl_tensor t = tl_check_tensor(L, index, name);
    if (rank != TL_ANY_RANK && t.shape.rank != rank)
        tl_raise(L, "%s must have %zu %s, got the shape %s", name, rank,
                 rank == 1 ? "axis" : "axes", tl_shape_text(t.shape).text);
    if (t.dtype == dtype && tl_tensor_is_dense(&t))
        return tl_tensor_dense(t.data, dtype, t.shape);
    t = tl_push_copy(L, &t, dtype);
    lua_replace(L, index);
    return t;
}

double *tl_check_vector(lua_State *L, int index, const char *name, size_t length) {
    tl_check_has_shape(L, index, name, TL_SHAPE(length));
    return tl_check_dense(L, index, name, TL_FLOAT64, 1).data;
}

tl_matrix tl_check_matrix(lua_State *L, int index, const char *name) {
    const tl_tensor t = tl_check_dense(L, index, name, TL_FLOAT64, 2);
    return (tl_matrix){t.data, t.shape.extent[0], t.shape.extent[1]};
}

tl_matrix32 tl_check_matrix32(lua_State *L, int index, const char *name) {
    const tl_tensor t = tl_check_dense(L, index, name, TL_FLOAT32, 2);
    return (tl_matrix32){t.data, t.shape.extent[0], t.shape.extent[1]};
}

tl_stack tl_check_stack(lua_State *L, int index, const char *name) {
    const tl_tensor t = tl_check_dense(L, index, name, TL_FLOAT32, 3);
    return (tl_stack){t.data, t.shape.extent[0], t.shape.extent[1], t.shape.extent[2]};
}

tl_stack tl_check_stack_in_place(lua_State *L, int index, const char *name) {
    const tl_tensor t = tl_check_tensor(L, index, name);
    if (t.dtype != TL_FLOAT32 || !tl_tensor_is_dense(&t))
        tl_raise(L, "%s must be dense and float32", name);
    return tl_check_stack(L, index, name);
}

const float *tl_check_overlay(lua_State *L, int index, const char *name, tl_stack stack) {
    tl_check_has_shape(L, index, name, TL_SHAPE(stack.rows, stack.cols));
    return tl_check_matrix32(L, index, name).data;
}

void tl_check_has_shape(lua_State *L, int index, const char *name, tl_shape shape) {
    const tl_shape found = tl_check_tensor(L, index, name).shape;
    if (!tl_shape_equal(found, shape))
        tl_raise(L, "%s must have the shape %s, got %s", name, tl_shape_text(shape).text,
                 tl_shape_text(found).text);
}

void tl_check_finite(lua_State *L, int index, const char *name) {
    const tl_tensor t = tl_check_tensor(L, index, name);
    TL_CALL(L, TL_NO_PROGRESS, tl_tensor_require_finite(ctx, &t, name));
}

static const char *what_came(lua_State *L, int index) {
    return lua_type(L, index) == LUA_TNUMBER ? luaL_tolstring(L, index, NULL)
                                             : luaL_typename(L, index);
}

size_t tl_check_size(lua_State *L, int index, const char *name, size_t least, size_t most) {
    int whole = 0;
    const lua_Integer n = lua_type(L, index) == LUA_TNUMBER ? lua_tointegerx(L, index, &whole) : 0;
    if (whole && n >= 0 && (size_t)n >= least && (size_t)n <= most)
        return (size_t)n;
    if (most == SIZE_MAX)
        tl_raise(L, "%s must be an integer of at least %zu, got %s", name, least,
                 what_came(L, index));
    tl_raise(L, "%s must be an integer from %zu to %zu, got %s", name, least, most,
             what_came(L, index));
}

double tl_check_number(lua_State *L, int index, const char *name, double least, double most) {
    const double x = lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index) : NAN;
    if (!(x >= least && x <= most))
        tl_raise(L, "%s must be a number from %g to %g, got %s", name, least, most,
                 what_came(L, index));
    return x;
}

tl_dtype tl_check_dtype(lua_State *L, int index) {
    return luaL_checkoption(L, index, NULL, (const char *const[]){"float32", "float64", NULL});
}

tl_shape tl_check_shape(lua_State *L, int index) {
    luaL_checktype(L, index, LUA_TTABLE);
    tl_shape shape = {.rank = lua_rawlen(L, index)};
    if (shape.rank < 1 || shape.rank > TL_MAX_RANK)
        tl_raise(L, "a shape must have 1 to %d axes, got %zu", TL_MAX_RANK, shape.rank);
    for (size_t axis = 0; axis < shape.rank; axis++) {
        lua_rawgeti(L, index, (lua_Integer)axis + 1);
        shape.extent[axis] = tl_check_size(L, -1, "an extent", 1, SIZE_MAX);
        lua_pop(L, 1);
    }
    return shape;
}

static int push_field(lua_State *L, int index, const char *key) {
    luaL_checktype(L, index, LUA_TTABLE);
    return lua_getfield(L, index, key);
}

size_t tl_field_size(lua_State *L, int index, const char *key, size_t least, size_t most) {
    push_field(L, index, key);
    const size_t value = tl_check_size(L, -1, key, least, most);
    lua_pop(L, 1);
    return value;
}

double tl_field_number(lua_State *L, int index, const char *key, double least, double most) {
    push_field(L, index, key);
    const double value = tl_check_number(L, -1, key, least, most);
    lua_pop(L, 1);
    return value;
}

bool tl_field_boolean(lua_State *L, int index, const char *key) {
    push_field(L, index, key);
    const bool value = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return value;
}

int tl_field_choice(lua_State *L, int index, const char *key, const char *const choices[]) {
    const char *value = push_field(L, index, key) == LUA_TSTRING ? lua_tostring(L, -1) : "";
    for (int choice = 0; choices[choice]; choice++)
        if (strcmp(value, choices[choice]) == 0) {
            lua_pop(L, 1);
            return choice;
        }
    tl_raise(L, "%s must be a name such as \"%s\", got \"%s\"", key, choices[0], value);
}

bool tl_has_field(lua_State *L, int index, const char *key) {
    const bool present = push_field(L, index, key) != LUA_TNIL;
    lua_pop(L, 1);
    return present;
}

void tl_set_number(lua_State *L, const char *key, double value) {
    lua_pushnumber(L, value);
    lua_setfield(L, -2, key);
}

void tl_set_size(lua_State *L, const char *key, size_t value) {
    lua_pushinteger(L, (lua_Integer)value);
    lua_setfield(L, -2, key);
}
