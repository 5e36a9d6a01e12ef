/* The header of NumPy's NPY, versions 1 to 3: a signature and a Python dictionary.
 * https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html */
#pragma once

#include "io/array/variable.h"

enum { TL_NPY_MOST_HEADER_BYTES = 1 << 16 };

/* Fills in the variable's shape, type, order and flaw, and sets `start` to where its numbers are.
 */
tl_status tl_npy_read_header(tl_context *ctx, const tl_file *file, tl_variable *variable,
                             size_t *start);
