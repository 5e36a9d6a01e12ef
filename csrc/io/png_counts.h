/* A PNG of a camera's counts, within a file of another format. */
#pragma once

#include "io/file.h"

/* bytes: [rows, cols, 2]. Fails unless the picture is of that size, in 16-bit grey. Cameras differ
 * in their byte order, so `big_endian` gets the one that gives the smoother picture. */
tl_status tl_png_counts(tl_context *ctx, const tl_file *file, size_t rows, size_t cols,
                        unsigned char *bytes, bool *big_endian);
