/* Arithmetic on sizes. Sums and products saturate at SIZE_MAX, which no allocation satisfies, so
 * an overflow ends as "not enough memory" and needs no check of its own. */
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline size_t tl_size_add(size_t a, size_t b) {
    size_t sum;
    return __builtin_add_overflow(a, b, &sum) ? SIZE_MAX : sum;
}

static inline size_t tl_size_mul(size_t a, size_t b) {
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

static inline size_t tl_size_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t tl_size_max(size_t a, size_t b) {
    return a > b ? a : b;
}

/* How many blocks of `block` items cover `count` items. */
static inline size_t tl_size_blocks(size_t count, size_t block) {
    return count / block + (count % block != 0);
}

static inline size_t tl_size_round_up(size_t count, size_t multiple) {
    return tl_size_mul(tl_size_blocks(count, multiple), multiple);
}
