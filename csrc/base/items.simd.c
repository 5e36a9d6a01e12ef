/* Each loop is written once, in float64, and compiled for both types. Where float32 arithmetic
 * rounds to the same result, as it does for + - * / and the root, the compiler uses that. */
#include "base/items.h"

#include <math.h>

#include "base/vector.h"

TL_INLINE double item(const void *items, tl_dtype dtype, size_t i) {
    return dtype == TL_FLOAT64 ? ((const double *)items)[i] : ((const float *)items)[i];
}

TL_INLINE void set_item(void *items, tl_dtype dtype, size_t i, double value) {
    if (dtype == TL_FLOAT64)
        ((double *)items)[i] = value;
    else
        ((float *)items)[i] = (float)value;
}

/* Calls an inline function with its first argument, a type, as a constant. */
#define FOR_TYPE(function, dtype, ...)                                                             \
    ((dtype) == TL_FLOAT64 ? function(TL_FLOAT64, __VA_ARGS__) : function(TL_FLOAT32, __VA_ARGS__))

TL_INLINE void convert_to(tl_dtype to_type, tl_dtype from_type, const void *restrict from,
                          size_t from_step, void *restrict to, size_t to_step, size_t count) {
    if (to_step == 1 && from_step == 1)
        for (size_t i = 0; i < count; i++)
            set_item(to, to_type, i, item(from, from_type, i));
    else if (to_step == 1 && from_step == 0)
        for (size_t i = 0; i < count; i++)
            set_item(to, to_type, i, item(from, from_type, 0));
    else
        for (size_t i = 0; i < count; i++)
            set_item(to, to_type, i * to_step, item(from, from_type, i * from_step));
}

static void convert(const void *from, tl_dtype from_type, size_t from_step, void *to,
                    tl_dtype to_type, size_t to_step, size_t count) {
    if (from_type == TL_FLOAT64)
        FOR_TYPE(convert_to, to_type, TL_FLOAT64, from, from_step, to, to_step, count);
    else
        FOR_TYPE(convert_to, to_type, TL_FLOAT32, from, from_step, to, to_step, count);
}

/* Each operation has a loop of its own, which the compiler can vectorise. */
#define EACH(result)                                                                               \
    for (size_t i = 0; i < count; i++) {                                                           \
        const double x = item(items, dtype, i);                                                    \
        set_item(out, dtype, i, (result));                                                         \
    }                                                                                              \
    break

TL_INLINE void map_items(tl_dtype dtype, tl_unary operation, const void *restrict items,
                         void *restrict out, size_t count) {
    switch (operation) {
    case TL_COPY: EACH(x);
    case TL_NEGATE: EACH(-x);
    case TL_ABS: EACH(fabs(x));
    case TL_SIGN: EACH(x > 0 ? 1 : x < 0 ? -1 : x);
    case TL_EXP: EACH(exp(x));
    case TL_LOG: EACH(log(x));
    case TL_LOG10: EACH(log10(x));
    case TL_SQRT: EACH(sqrt(x));
    case TL_SIN: EACH(sin(x));
    case TL_COS: EACH(cos(x));
    case TL_TAN: EACH(tan(x));
    case TL_TANH: EACH(tanh(x));
    case TL_FLOOR: EACH(floor(x));
    case TL_CEIL: EACH(ceil(x));
    case TL_ROUND: EACH(rint(x));
    case TL_IS_FINITE: EACH(isfinite(x) ? 1 : 0);
    case TL_IS_NAN: EACH(isnan(x) ? 1 : 0);
    }
}

static void map(tl_unary operation, tl_dtype dtype, const void *x, void *out, size_t count) {
    FOR_TYPE(map_items, dtype, operation, x, out, count);
}

static double modulo(double a, double b) {
    const double rest = fmod(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

/* NaN if either is. A || in place of the | would keep the loops from being vectorised. */
TL_INLINE double greater(double a, double b) {
    return ((a >= b) | (a != a)) ? a : b;
}

TL_INLINE double lesser(double a, double b) {
    return ((a <= b) | (a != a)) ? a : b;
}

TL_INLINE bool all_equal(tl_dtype dtype, const void *items, size_t count, double value) {
    int equal = 1;
    for (size_t i = 0; i < count; i++)
        equal &= item(items, dtype, i) == value;
    return equal;
}

#define EACH_PAIR(result)                                                                          \
    for (size_t i = 0; i < count; i++) {                                                           \
        const double x = item(items, dtype, i), y = item(others, dtype, i);                        \
        set_item(out, dtype, i, (result));                                                         \
    }                                                                                              \
    break

TL_INLINE void combine_items(tl_dtype dtype, tl_binary operation, const void *restrict items,
                             const void *restrict others, void *restrict out, size_t count) {
    switch (operation) {
    case TL_ADD: EACH_PAIR(x + y);
    case TL_SUBTRACT: EACH_PAIR(x - y);
    case TL_MULTIPLY: EACH_PAIR(x * y);
    case TL_DIVIDE: EACH_PAIR(x / y);
    case TL_MODULO: EACH_PAIR(modulo(x, y));
    case TL_POWER:
        if (all_equal(dtype, others, count, 2)) {
            EACH(x * x);
        }
        EACH_PAIR(y == 2 ? x * x : pow(x, y));
    case TL_ATAN2: EACH_PAIR(atan2(x, y));
    case TL_MAXIMUM: EACH_PAIR(greater(x, y));
    case TL_MINIMUM: EACH_PAIR(lesser(x, y));
    case TL_GREATER: EACH_PAIR(x > y);
    case TL_GREATER_EQUAL: EACH_PAIR(x >= y);
    case TL_LESS: EACH_PAIR(x < y);
    case TL_LESS_EQUAL: EACH_PAIR(x <= y);
    case TL_EQUAL: EACH_PAIR(x == y);
    case TL_NOT_EQUAL: EACH_PAIR(x != y);
    }
}

static void combine(tl_binary operation, tl_dtype dtype, const void *a, const void *b, void *out,
                    size_t count) {
    FOR_TYPE(combine_items, dtype, operation, a, b, out, count);
}

TL_INLINE void choose_items(tl_dtype dtype, const void *restrict condition, const void *restrict a,
                            const void *restrict b, void *restrict out, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const double x = item(a, dtype, i), y = item(b, dtype, i);
        set_item(out, dtype, i, item(condition, dtype, i) != 0 ? x : y);
    }
}

static void where(tl_dtype dtype, const void *condition, const void *a, const void *b, void *out,
                  size_t count) {
    FOR_TYPE(choose_items, dtype, condition, a, b, out, count);
}

#define FOLD(result)                                                                               \
    for (size_t i = 0; i < count; i++) {                                                           \
        const double x = item(items, dtype, i);                                                    \
        so_far[i] = (result);                                                                      \
    }                                                                                              \
    break

TL_INLINE void fold_items(tl_dtype dtype, tl_reduction reduction, const void *restrict items,
                          const double *means, double *restrict so_far, size_t count) {
    switch (reduction) {
    case TL_SUM:
    case TL_MEAN: FOLD(so_far[i] + x);
    case TL_STD:
    case TL_VARIANCE: FOLD(so_far[i] + (x - means[i]) * (x - means[i]));
    case TL_MIN: FOLD(lesser(so_far[i], x));
    case TL_MAX: FOLD(greater(so_far[i], x));
    }
}

static void fold(tl_reduction reduction, tl_dtype dtype, const void *x, const double *means,
                 double *so_far, size_t count) {
    FOR_TYPE(fold_items, dtype, reduction, x, means, so_far, count);
}

const tl_item_kernels TL_SIMD_BUILD(tl_item_table) = {convert, map, combine, where, fold};
