/* Item-by-item arithmetic on tensors of one shape, of any strides and types. It is done in
 * float64 and rounded once. The output must not overlap an input. Unless it is a copy or random, it
 * is dense, and of no narrower a type than a and b or x. */
#pragma once

#include <stdint.h>

#include "base/context.h"
#include "base/tensor.h"

typedef enum {
    TL_COPY,
    TL_NEGATE,
    TL_ABS,
    TL_SIGN,
    TL_EXP,
    TL_LOG,
    TL_LOG10,
    TL_SQRT,
    TL_SIN,
    TL_COS,
    TL_TAN,
    TL_TANH,
    TL_FLOOR,
    TL_CEIL,
    TL_ROUND, /* a half goes to the even neighbour */
    TL_IS_FINITE,
    TL_IS_NAN
} tl_unary;

/* Comparisons give 1 and 0. */
typedef enum {
    TL_ADD,
    TL_SUBTRACT,
    TL_MULTIPLY,
    TL_DIVIDE,
    TL_MODULO, /* with the sign of the divisor, as in Lua and NumPy */
    TL_POWER,
    TL_ATAN2,
    TL_MAXIMUM, /* NaN if either is */
    TL_MINIMUM,
    TL_GREATER,
    TL_GREATER_EQUAL,
    TL_LESS,
    TL_LESS_EQUAL,
    TL_EQUAL,
    TL_NOT_EQUAL
} tl_binary;

tl_status tl_tensor_map(tl_context *ctx, tl_unary operation, const tl_tensor *x,
                        const tl_tensor *out);

tl_status tl_tensor_combine(tl_context *ctx, tl_binary operation, const tl_tensor *a,
                            const tl_tensor *b, const tl_tensor *out);

/* a where the condition is not 0, and b where it is. */
tl_status tl_tensor_where(tl_context *ctx, const tl_tensor *condition, const tl_tensor *a,
                          const tl_tensor *b, const tl_tensor *out);

/* Random numbers that depend on the seed and the item's position alone: standard normal ones, or
 * uniform ones in [0, 1). */
tl_status tl_tensor_fill_normal(tl_context *ctx, uint64_t seed, const tl_tensor *out);
tl_status tl_tensor_fill_uniform(tl_context *ctx, uint64_t seed, const tl_tensor *out);

/* Fails, naming the place, at the first NaN or infinity. `name` is how the message calls t. */
tl_status tl_tensor_require_finite(tl_context *ctx, const tl_tensor *t, const char *name);
