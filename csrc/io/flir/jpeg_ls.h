/* JPEG-LS, the compression of FLIR's CSQ files, through CharLS. */
#pragma once

#include <stdint.h>

#include "base/context.h"

/* counts: [rows, cols]. Fails unless the picture is of that size, with one channel of over 8 bits.
 * `near` gets the most by which the packing may have changed a count. */
tl_status tl_jpeg_ls_decode(tl_context *ctx, const void *bytes, size_t size, size_t rows,
                            size_t cols, uint16_t *counts, int32_t *near);
