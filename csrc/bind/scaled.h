/* A scaled matrix (linalg/scaled.h) is, in Lua, a table with the same fields. */
#pragma once

#include <lua.h>

#include "linalg/scaled.h"

/* A tensor with two axes, of any type and strides. */
tl_tensor tl_check_matrix_view(lua_State *L, int index, const char *name);

/* A dense float64 matrix with as many rows as columns. */
tl_matrix tl_check_square(lua_State *L, int index, const char *name);

/* Leaves the table's fields on the stack, to keep them alive. */
tl_scaled tl_check_scaled(lua_State *L, int index);
