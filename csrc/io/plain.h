/* Frames stored without compression, row by row and at even distances, as in several formats. */
#pragma once

#include "io/reader.h"

typedef struct {
    size_t start; /* of the first frame */
    size_t gap;   /* bytes before the pixels of each frame */
    tl_sample_type type;
} tl_plain_layout;

/* From the start of one frame to that of the next. */
size_t tl_plain_stride(tl_plain_layout layout, const tl_description *description);

/* Sets the dtype, and checks description->frames against the size of the file. */
tl_status tl_plain_describe(tl_context *ctx, const tl_file *file, tl_plain_layout layout,
                            const tl_read_options *options, tl_description *description);

tl_status tl_plain_read(tl_context *ctx, const tl_file *file, tl_plain_layout layout,
                        const tl_description *description, const tl_selection *selection);

/* The `read` of a format whose state is a tl_plain_layout. */
tl_status tl_plain_read_frames(tl_context *ctx, const tl_file *file,
                               const tl_description *description, const tl_selection *selection);
