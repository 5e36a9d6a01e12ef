/* Arithmetic, reductions and the matrix product of tensors. */
#include <lauxlib.h>

#include "base/elementwise.h"
#include "base/reduce.h"
#include "bind/arguments.h"
#include "bind/call.h"
#include "bind/storage.h"
#include "bind/topic.h"
#include "linalg/product.h"

static tl_dtype wider(tl_dtype a, tl_dtype b) {
    return a == TL_FLOAT64 ? a : b;
}

static int map(lua_State *L) {
    static const char *const names[] = {"copy",  "negate", "abs",   "sign",     "exp",   "log",
                                        "log10", "sqrt",   "sin",   "cos",      "tan",   "tanh",
                                        "floor", "ceil",   "round", "isfinite", "isnan", NULL};
    const tl_unary operation = luaL_checkoption(L, 1, NULL, names);
    const tl_tensor x = tl_check_tensor(L, 2, "t");
    const tl_tensor out = tl_push_unfilled(L, x.dtype, x.shape);
    TL_CALL(L, TL_NO_PROGRESS, tl_tensor_map(ctx, operation, &x, &out));
    return 1;
}

typedef union {
    float narrow;
    double wide;
} number_room;

/* A number takes the other operand's type, as in NumPy, so that t:eq(0.1) finds float32's 0.1. */
static tl_tensor check_operand(lua_State *L, int index, int other, number_room *room) {
    if (lua_type(L, index) != LUA_TNUMBER)
        return tl_check_tensor(L, index, "an operand that is not a number");
    const tl_dtype dtype = lua_type(L, other) == LUA_TNUMBER
                               ? TL_FLOAT64
                               : tl_check_tensor(L, other, "an operand that is not a number").dtype;
    const tl_tensor number = tl_tensor_dense(room, dtype, TL_SHAPE(1));
    tl_tensor_write(&number, 0, 1, &(double){lua_tonumber(L, index)});
    return number;
}

static tl_shape broadcast_shape(lua_State *L, tl_shape a, tl_shape b) {
    tl_shape shape;
    if (!tl_shape_broadcast(a, b, &shape))
        tl_raise(
            L, "the shapes %s and %s do not broadcast: from the right, extents must match or be 1",
            tl_shape_text(a).text, tl_shape_text(b).text);
    return shape;
}

static int combine(lua_State *L) {
    static const char *const names[] = {"+",       "-",  "*",  "/",  "%",  "^",  "atan2", "maximum",
                                        "minimum", "gt", "ge", "lt", "le", "eq", "ne",    NULL};
    const tl_binary operation = luaL_checkoption(L, 1, NULL, names);
    number_room rooms[2];
    tl_tensor a = check_operand(L, 2, 3, &rooms[0]), b = check_operand(L, 3, 2, &rooms[1]);
    const tl_shape shape = broadcast_shape(L, a.shape, b.shape);
    const tl_tensor out = tl_push_unfilled(L, wider(a.dtype, b.dtype), shape);
    a = tl_tensor_broadcast(&a, shape);
    b = tl_tensor_broadcast(&b, shape);
    TL_CALL(L, TL_NO_PROGRESS, tl_tensor_combine(ctx, operation, &a, &b, &out));
    return 1;
}

static int where(lua_State *L) {
    number_room rooms[2];
    tl_tensor condition = tl_check_tensor(L, 1, "the condition");
    tl_tensor a = check_operand(L, 2, 3, &rooms[0]), b = check_operand(L, 3, 2, &rooms[1]);
    const tl_shape shape =
        broadcast_shape(L, condition.shape, broadcast_shape(L, a.shape, b.shape));
    const tl_tensor out = tl_push_unfilled(L, wider(a.dtype, b.dtype), shape);
    condition = tl_tensor_broadcast(&condition, shape);
    a = tl_tensor_broadcast(&a, shape);
    b = tl_tensor_broadcast(&b, shape);
    TL_CALL(L, TL_NO_PROGRESS, tl_tensor_where(ctx, &condition, &a, &b, &out));
    return 1;
}

static int reduce(lua_State *L) {
    static const char *const names[] = {"sum", "mean", "std", "var", "min", "max", NULL};
    const tl_reduction reduction = luaL_checkoption(L, 1, NULL, names);
    const tl_tensor t = tl_check_tensor(L, 2, "t");
    const size_t axis =
        lua_isnoneornil(L, 3) ? 0 : tl_check_size(L, 3, "the axis", 1, t.shape.rank);
    if (axis == 0 || t.shape.rank == 1) {
        double result;
        TL_CALL(L, TL_NO_PROGRESS, tl_tensor_reduce(ctx, reduction, &t, &result));
        lua_pushnumber(L, result);
    } else {
        const tl_tensor out = tl_push_tensor(L, t.dtype, tl_tensor_select(&t, axis - 1, 0).shape);
        TL_CALL(L, TL_NO_PROGRESS, tl_tensor_reduce_axis(ctx, reduction, &t, axis - 1, &out));
    }
    return 1;
}

static tl_tensor check_factor(lua_State *L, int index, tl_dtype dtype) {
    const tl_tensor t = tl_check_tensor(L, index, "a factor");
    if (t.shape.rank == 2 && t.dtype == dtype && tl_product_accepts(&t))
        return t;
    return tl_check_dense(L, index, "a factor", dtype, 2);
}

static int matmul(lua_State *L) {
    const tl_dtype dtype =
        wider(tl_check_tensor(L, 1, "a factor").dtype, tl_check_tensor(L, 2, "a factor").dtype);
    const tl_tensor a = check_factor(L, 1, dtype), b = check_factor(L, 2, dtype);
    if (a.shape.extent[1] != b.shape.extent[0])
        tl_raise(L, "the inner extents must match, got %s times %s", tl_shape_text(a.shape).text,
                 tl_shape_text(b.shape).text);
    const tl_tensor out = tl_push_tensor(L, dtype, TL_SHAPE(a.shape.extent[0], b.shape.extent[1]));
    TL_CALL(L, TL_NO_PROGRESS, tl_product(ctx, &a, &b, &out));
    return 1;
}

static int require_finite(lua_State *L) {
    tl_check_finite(L, 1, luaL_checkstring(L, 2));
    lua_settop(L, 1);
    return 1;
}

TL_TOPIC(L) {
    static const luaL_Reg functions[] = {{"map", map},       {"combine", combine},
                                         {"where", where},   {"reduce", reduce},
                                         {"matmul", matmul}, {"require_finite", require_finite},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
