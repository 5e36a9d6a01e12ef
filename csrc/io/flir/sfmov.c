/* FLIR's SFMOV: lines of a key and a value, the line DATA, and then the frames. The layout is that
 * known from pysfmov. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/size.h"
#include "io/formats.h"
#include "io/keys.h"
#include "io/plain.h"

static bool recognise(const tl_file *file) {
    return memcmp(file->head, "HdSize ", strlen("HdSize ")) == 0 ||
           memmem(file->head, sizeof file->head, "xPixls ", strlen("xPixls ")) ||
           tl_file_ends_in(file, ".sfmov");
}

/* A name such as Flt32 or Int16. The integers are a sensor's counts, which have no sign. */
static tl_sample_type type_of(const char *header) {
    const char *name = tl_text_after(header, "DaType "), *order = tl_text_after(header, "BytOrd ");
    if (!name)
        return (tl_sample_type){0};
    const size_t bits = strtoull(name + strcspn(name, "0123456789\n"), NULL, 10);
    return (tl_sample_type){.kind = strncmp(name, "Flt", 3) == 0 ? TL_FLOATING : TL_UNSIGNED,
                            .size = bits % 8 == 0 && bits <= 64 ? bits / 8 : 0,
                            .big_endian = order && strncmp(order, "HL", 2) == 0};
}

static tl_status describe(tl_context *ctx, const tl_file *file, const tl_read_options *options,
                          tl_description *description) {
    const char *header;
    TL_TRY(tl_header_text(ctx, file, &header));
    const char *pixels = tl_text_after(header, "DATA\r\n");
    if (!pixels)
        return TL_FAIL(ctx, "the SFMOV header is damaged or cut short: it has no line DATA");
    TL_SCRATCH(ctx, tl_plain_layout, layout, 1);
    *layout = (tl_plain_layout){.start = (size_t)(pixels - header), .type = type_of(header)};
    if (!tl_sample_is_known(layout->type))
        return TL_FAIL(ctx, "the SFMOV header has no DaType that is known; export SEQ or TIFF");
    description->state = layout;
    description->frames = tl_count_after(header, "NumDPs ");
    description->rows = tl_count_after(header, "yPixls ");
    description->cols = tl_count_after(header, "xPixls ");
    const size_t bytes = tl_size_mul(description->frames, tl_plain_stride(*layout, description));
    /* Bytes that are not accounted for could lie anywhere, and shift every frame after them. */
    if (bytes < file->size - layout->start)
        return TL_FAIL(ctx,
                       "the SFMOV file has %zu bytes more than its header says, so its layout "
                       "is not known; export SEQ or TIFF",
                       file->size - layout->start - bytes);
    if (layout->type.kind == TL_UNSIGNED)
        snprintf(description->unit, sizeof description->unit, "counts");
    return tl_plain_describe(ctx, file, *layout, options, description);
}

const tl_format tl_format_sfmov = {
    .name = "SFMOV", .recognise = recognise, .describe = describe, .read = tl_plain_read_frames};
