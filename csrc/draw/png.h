/* Pictures as PNG, through libpng. Cairo's own writer takes four times as long, for files that are
 * no smaller where a picture is noisy, and it leaves out the resolution. */
#pragma once

#include <cairo.h>

#include "draw/drawing.h"

/* image: a surface of the format RGB24. dpi: 0 to leave it out. */
tl_status tl_png_encode(tl_context *ctx, cairo_surface_t *image, double dpi, tl_byte_sink *sink,
                        void *receiver);
