/* Telops HCC: for each frame a header and 16-bit numbers, all little-endian. The layout is that
 * known from fasthcc and librir, which disagree on whether temperatures are in kelvin. */
#include <math.h>
#include <string.h>

#include "base/size.h"
#include "io/formats.h"
#include "io/plain.h"

/* Offsets in a frame's header. */
enum { MAJOR_VERSION = 3, HEADER_BYTES = 4, OFFSET = 12, EXPONENT = 16, COLS = 32, ROWS = 34 };
enum { MILLIHERTZ = 44, SECONDS = 100, TICKS = 104, HEADER_END = 108 };
enum { OLDEST_VERSION = 10, TICKS_PER_SECOND = 10000000 };

/* Text may start with "TC" too, but it has no zero bytes. */
static bool recognise(const tl_file *file) {
    return memcmp(file->head, "TC", 2) == 0 && file->size >= HEADER_END &&
           memchr(file->head, 0, HEADER_END);
}

static size_t field(const unsigned char *header, size_t offset, size_t size) {
    return tl_unpack(header + offset, size, false);
}

static double stamp_of(const unsigned char *header) {
    return (double)field(header, SECONDS, 4) + (double)field(header, TICKS, 4) / TICKS_PER_SECOND;
}

static tl_status describe(tl_context *ctx, const tl_file *file, const tl_read_options *options,
                          tl_description *description) {
    TL_SCRATCH(ctx, tl_plain_layout, layout, 1);
    *layout = (tl_plain_layout){.gap = field(file->head, HEADER_BYTES, 2),
                                .type = {TL_UNSIGNED, 2, false}};
    if (file->head[MAJOR_VERSION] < OLDEST_VERSION || layout->gap < HEADER_END)
        return TL_FAIL(ctx,
                       "the Telops HCC header is damaged, or of a version before %d; export "
                       "TIFF or MAT from Reveal IR",
                       OLDEST_VERSION);
    description->state = layout;
    description->rows = field(file->head, ROWS, 2);
    description->cols = field(file->head, COLS, 2);
    description->frames = tl_size_blocks(file->size, tl_plain_stride(*layout, description));
    description->fps = (double)field(file->head, MILLIHERTZ, 4) / 1e3;
    description->start = stamp_of(file->head);
    return tl_plain_describe(ctx, file, *layout, options, description);
}

/* Each frame has a scale and an offset of its own, which go before the caller's. */
static tl_status read_frame(tl_context *ctx, const tl_file *file, const tl_description *description,
                            tl_selection frame) {
    const tl_plain_layout *layout = description->state;
    unsigned char header[HEADER_END];
    TL_TRY(tl_file_read(ctx, file, frame.first * tl_plain_stride(*layout, description),
                        sizeof header, header));
    const double offset = tl_unpack_float(header + OFFSET, false);
    if (memcmp(header, "TC", 2) != 0 || memcmp(header + COLS, file->head + COLS, 4) != 0 ||
        !isfinite(offset))
        return TL_FAIL(ctx, "frame %zu is damaged, or of another size than frame 1",
                       frame.first + 1);
    frame.stamps[0] = stamp_of(header);
    frame.offset += frame.scale * offset;
    frame.scale = ldexp(frame.scale, (int8_t)header[EXPONENT]);
    return tl_plain_read(ctx, file, *layout, description, &frame);
}

static tl_status read_frames(tl_context *ctx, const tl_file *file,
                             const tl_description *description, const tl_selection *selection) {
    for (size_t index = 0; index < selection->count; index++) {
        const tl_block *mark = tl_mark(ctx);
        TL_TRY(read_frame(ctx, file, description, tl_selection_frame(selection, index)));
        tl_release(ctx, mark);
        TL_TRY(tl_read_progress(ctx, selection, index + 1));
    }
    return TL_OK;
}

const tl_format tl_format_hcc = {
    .name = "HCC", .recognise = recognise, .describe = describe, .read = read_frames};
