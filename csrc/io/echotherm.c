/* Thermal Wave Imaging's EchoTherm RAW: lines of Key=Value up to a zero byte, and little-endian
 * 16-bit counts at the end of the file. The layout is that known from greensinversion, whose
 * authors found the header's own Data Offset to be wrong. */
#include <stdio.h>
#include <string.h>

#include "base/size.h"
#include "io/formats.h"
#include "io/keys.h"
#include "io/plain.h"

#define SIGNATURE "EchoTherm Raw Format"

static bool recognise(const tl_file *file) {
    return memcmp(file->head, SIGNATURE, strlen(SIGNATURE)) == 0;
}

static tl_status describe(tl_context *ctx, const tl_file *file, const tl_read_options *options,
                          tl_description *description) {
    const char *header;
    TL_TRY(tl_header_text(ctx, file, &header));
    const size_t bits = tl_count_after(header, "\nBits/Pixel=");
    if (bits != 16)
        return TL_FAIL(ctx, "expected an EchoTherm recording of 16 bits a pixel, got %zu", bits);
    TL_SCRATCH(ctx, tl_plain_layout, layout, 1);
    *layout = (tl_plain_layout){.type = {TL_UNSIGNED, 2, false}};
    description->state = layout;
    description->frames = tl_count_after(header, "\nFrames=");
    description->rows = tl_count_after(header, "\nHeight=");
    description->cols = tl_count_after(header, "\nWidth=");
    description->fps = tl_leading_number(tl_text_after(header, "\nCapture Frequency="));
    snprintf(description->unit, sizeof description->unit, "counts");
    const size_t bytes = tl_size_mul(description->frames, tl_plain_stride(*layout, description));
    if (bytes >= file->size - strlen(header))
        return TL_FAIL(ctx, "the file is cut short, and EchoTherm's frames can only be found from "
                            "its end");
    layout->start = file->size - bytes;
    return tl_plain_describe(ctx, file, *layout, options, description);
}

const tl_format tl_format_echotherm = {.name = "EchoTherm",
                                       .recognise = recognise,
                                       .describe = describe,
                                       .read = tl_plain_read_frames};
