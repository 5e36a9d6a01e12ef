/* Memory that Lua owns. Each function that makes something leaves it on top of the stack. */
#pragma once

#include <lua.h>

#include "base/array.h"
#include "base/tensor.h"

#define TL_TENSOR_TYPE "tl.Tensor"

/* Raises unless the machine has this much to spare. */
void tl_require_memory(lua_State *L, size_t bytes);

/* Zeroed, aligned bytes in a userdata that has no finalizer, so that the collector counts them
 * and frees them in one cycle. */
void *tl_push_storage(lua_State *L, size_t bytes);

/* New tensors of zeros. An extent of 0 raises. */
tl_tensor tl_push_tensor(lua_State *L, tl_dtype dtype, tl_shape shape);
double *tl_push_vector(lua_State *L, size_t length);
tl_matrix tl_push_matrix(lua_State *L, size_t rows, size_t cols);
tl_matrix32 tl_push_matrix32(lua_State *L, size_t rows, size_t cols);
tl_stack tl_push_stack(lua_State *L, size_t frames, size_t rows, size_t cols);

/* A new tensor that is not zeroed, for a caller that writes every item or raises. */
tl_tensor tl_push_unfilled(lua_State *L, tl_dtype dtype, tl_shape shape);

/* A tensor over memory that the value at stack index `owner` keeps alive. */
void tl_push_view(lua_State *L, int owner, tl_tensor view);

/* A dense copy, converted. */
tl_tensor tl_push_copy(lua_State *L, const tl_tensor *source, tl_dtype dtype);
