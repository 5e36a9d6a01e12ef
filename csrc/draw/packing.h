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
    const char *text; /* in the packer; NULL if zlib failed */
    size_t length;
} tl_packed_image;

typedef struct tl_packer tl_packer;

/* Room in the arena for packing images of so many pixels, one after the other. */
tl_status tl_packer_start(tl_context *ctx, size_t pixels, tl_packer **packer);

/* A step of 0 stands for half the deviation of the image's noise, as neighbouring pixels show it;
 * rounding to that adds 1% to the noise. The step is widened to at least 2^-24 of the values'
 * range, and then until the text fits into `most_bytes` or only two levels are left. Safe in a
 * task. */
tl_packed_image tl_pack_image(const tl_context *ctx, tl_packer *packer, tl_matrix32 image,
                              double step, size_t most_bytes);
