/* Where the images of an InfraTec IRB file lie, and when they were taken. There is no public
 * specification; the layout is that known from Jonathan Schilling's reader. All is little-endian.
 */
#pragma once

#include "io/list.h"
#include "io/reader.h"

/* Offsets in an image. */
enum { TL_IRB_LEVELS = 60, TL_IRB_PIXELS = 1728 };

typedef struct {
    size_t start, size; /* in the file, with its header */
    size_t pixel_bytes, compression, rows, cols;
    double date;         /* in seconds */
    double milliseconds; /* of that second, or since the recording began */
    double stamp;        /* from those two; NAN if there is no date */
} tl_irb_image;

/* Appends a tl_irb_image for each, and sets description->frames. */
tl_status tl_irb_find_images(tl_context *ctx, const tl_file *file, const tl_read_options *options,
                             tl_list *images, tl_description *description);
