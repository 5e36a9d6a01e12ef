/* Images packed into text, for a web page that shows their values.
 *
 * A pixel's level is 1 + round((value - low) / step), or 0 if it is not finite. Each level less the
 * one before it, in row order, is folded into an unsigned number (0, -1, 1, -2 become 0, 1, 2, 3)
 * and written 7 bits to a byte, the lowest first, with the top bit set while more follow. These
 * bytes are compressed in zlib's format, and given in base64. */
#pragma once

#include "base/array.h"
#include "base/context.h"

typedef struct {
    double low, step;
    const char *text; /* in the arena */
    size_t length;
} tl_packed_image;

/* Half the deviation of the image's noise, as neighbouring pixels show it. Rounding to that step
 * adds 1% to the noise. It is 0 if most neighbours are equal. */
tl_status tl_packing_step(tl_context *ctx, tl_matrix32 image, double *step);

/* The step is widened to at least 2^-24 of the values' range, and then until the text fits into
 * `most_bytes` or only two levels are left. */
tl_status tl_pack_image(tl_context *ctx, tl_matrix32 image, double step, size_t most_bytes,
                        tl_packed_image *packed);
