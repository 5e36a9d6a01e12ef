/* Checks of a binding's arguments. The Lua layer words the errors that users meet; these keep the
 * core safe whoever calls. `name` is how a message calls the value. */
#pragma once

#include <lua.h>

#include "base/array.h"
#include "base/tensor.h"

/* A tensor of any type and strides, without a copy. */
tl_tensor tl_check_tensor(lua_State *L, int index, const char *name);

enum { TL_ANY_RANK = 0 };

/* A dense tensor of this type and rank. Where the argument is strided or of the other type, a
 * copy takes its place on the stack, so these are for inputs. */
tl_tensor tl_check_dense(lua_State *L, int index, const char *name, tl_dtype dtype, size_t rank);
double *tl_check_vector(lua_State *L, int index, const char *name, size_t length);
tl_matrix tl_check_matrix(lua_State *L, int index, const char *name);
tl_matrix32 tl_check_matrix32(lua_State *L, int index, const char *name);
tl_stack tl_check_stack(lua_State *L, int index, const char *name);

/* A stack that is to be written, and so must be dense and float32 as it is. */
tl_stack tl_check_stack_in_place(lua_State *L, int index, const char *name);

/* A dense float32 image with the rows and columns of a stack, such as its mask. */
const float *tl_check_overlay(lua_State *L, int index, const char *name, tl_stack stack);

/* The first raises unless the tensor has this shape, and the second if it holds NaN or infinity. */
void tl_check_has_shape(lua_State *L, int index, const char *name, tl_shape shape);
void tl_check_finite(lua_State *L, int index, const char *name);

/* Numbers within a range. Both bounds are included, and NaN is refused. */
size_t tl_check_size(lua_State *L, int index, const char *name, size_t least, size_t most);
double tl_check_number(lua_State *L, int index, const char *name, double least, double most);

tl_dtype tl_check_dtype(lua_State *L, int index);

/* A shape, from a Lua list of extents. */
tl_shape tl_check_shape(lua_State *L, int index);

/* Fields of the table at `index`. `choices` ends with NULL; the result is a position in it. */
size_t tl_field_size(lua_State *L, int index, const char *key, size_t least, size_t most);
double tl_field_number(lua_State *L, int index, const char *key, double least, double most);
bool tl_field_boolean(lua_State *L, int index, const char *key);
int tl_field_choice(lua_State *L, int index, const char *key, const char *const choices[]);
bool tl_has_field(lua_State *L, int index, const char *key);

/* Fields of the table on top of the stack, for results. */
void tl_set_number(lua_State *L, const char *key, double value);
void tl_set_size(lua_State *L, const char *key, size_t value);
