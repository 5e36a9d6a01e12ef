/* The loops over adjacent items in which all arithmetic on tensors ends. */
#pragma once

#include "base/elementwise.h"
#include "base/reduce.h"
#include "base/simd.h"

/* Every array holds `count` items, of the type `dtype` unless it is declared otherwise, and none
 * that is written overlaps another. */
typedef struct {
    /* The steps are between neighbours, in items. */
    void (*convert)(const void *from, tl_dtype from_type, size_t from_step, void *to,
                    tl_dtype to_type, size_t to_step, size_t count);
    void (*map)(tl_unary operation, tl_dtype dtype, const void *x, void *out, size_t count);
    void (*combine)(tl_binary operation, tl_dtype dtype, const void *a, const void *b, void *out,
                    size_t count);
    void (*where)(tl_dtype dtype, const void *condition, const void *a, const void *b, void *out,
                  size_t count);
    /* Adds each item to a running reduction of its own. Only TL_STD and TL_VARIANCE read means. */
    void (*fold)(tl_reduction reduction, tl_dtype dtype, const void *x, const double *means,
                 double *so_far, size_t count);
} tl_item_kernels;

TL_SIMD_DECLARE(tl_item_kernels, tl_item_table);

static inline const tl_item_kernels *tl_items(void) {
    return TL_SIMD_SELECT(tl_item_table);
}
