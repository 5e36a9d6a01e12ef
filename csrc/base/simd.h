/* Chooses among the builds of a vector kernel.
 *
 * A file named *.simd.c is compiled once per instruction set, and ends with a table of its
 * functions: `const my_kernels TL_SIMD_BUILD(my_table) = {...};`. Its header says
 * `TL_SIMD_DECLARE(my_kernels, my_table);`, and callers use `TL_SIMD_SELECT(my_table)->f(...)`. */
#pragma once

#include "base/context.h"

typedef enum { TL_SIMD_PORTABLE, TL_SIMD_AVX2, TL_SIMD_AVX512 } tl_simd_set;

/* Takes the named set, or with NULL or "" the best that this processor has. */
tl_status tl_simd_choose(tl_context *ctx, const char *name);

tl_simd_set tl_simd_chosen(void);
const char *tl_simd_name(void);

#ifndef TL_SIMD_SET
#define TL_SIMD_SET portable
#endif
#define TL_SIMD_PASTE(table, set) table##_##set
#define TL_SIMD_JOIN(table, set) TL_SIMD_PASTE(table, set)
#define TL_SIMD_BUILD(table) TL_SIMD_JOIN(table, TL_SIMD_SET)

#ifdef __x86_64__
#define TL_SIMD_DECLARE(type, table)                                                               \
    extern const type table##_portable, table##_avx2, table##_avx512
#define TL_SIMD_SELECT(table)                                                                      \
    (tl_simd_chosen() == TL_SIMD_AVX512 ? &table##_avx512                                          \
     : tl_simd_chosen() == TL_SIMD_AVX2 ? &table##_avx2                                            \
                                        : &table##_portable)
#else
#define TL_SIMD_DECLARE(type, table) extern const type table##_portable
#define TL_SIMD_SELECT(table) (&table##_portable)
#endif
