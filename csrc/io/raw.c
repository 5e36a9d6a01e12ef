/* Bare numbers, whose shape and type the caller gives. */
#include "base/size.h"
#include "io/formats.h"
#include "io/plain.h"

static tl_status describe(tl_context *ctx, const tl_file *file, const tl_read_options *options,
                          tl_description *description) {
    TL_SCRATCH(ctx, tl_plain_layout, layout, 1);
    *layout = (tl_plain_layout){options->raw.header_bytes, options->raw.frame_header_bytes,
                                options->raw.type};
    description->state = layout;
    description->rows = options->raw.rows;
    description->cols = options->raw.cols;
    const size_t stride = tl_plain_stride(*layout, description);
    if (file->size < tl_size_add(layout->start, stride))
        return TL_FAIL(ctx, "the file has %zu bytes, too few for one frame of this raw_shape",
                       file->size);
    description->frames = tl_size_blocks(file->size - layout->start, stride);
    return tl_plain_describe(ctx, file, *layout, options, description);
}

const tl_format tl_format_raw = {.name = "raw", .describe = describe, .read = tl_plain_read_frames};
