/* FLIR Public Format: a header and one frame, little-endian. The layout is that known from
 * ExifTool. */
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "io/formats.h"
#include "io/plain.h"

#define SIGNATURE "FPF Public Image Format"

/* Offsets in the header. The date is seven 32-bit numbers, from the year to the millisecond. */
enum { PIXELS_START = 36, IMAGE_TYPE = 40, PIXEL_FORMAT = 42, COLS = 44, ROWS = 46 };
enum { DATE = 0x248, DATE_END = DATE + 7 * 4 };
enum { TEMPERATURE, TEMPERATURE_DIFFERENCE };

static bool recognise(const tl_file *file) {
    return memcmp(file->head, SIGNATURE, strlen(SIGNATURE)) == 0;
}

static size_t field(const unsigned char *header, size_t offset, size_t size) {
    return tl_unpack(header + offset, size, false);
}

/* Leaves the stamp alone if the date was not filled in. */
static void read_stamp(const unsigned char *header, double *stamp) {
    int parts[7];
    for (size_t i = 0; i < 7; i++)
        parts[i] = (int)field(header, DATE + 4 * i, 2);
    struct tm date = {.tm_year = parts[0] - 1900,
                      .tm_mon = parts[1] - 1,
                      .tm_mday = parts[2],
                      .tm_hour = parts[3],
                      .tm_min = parts[4],
                      .tm_sec = parts[5]};
    if (parts[0] > 0)
        *stamp = (double)timegm(&date) + parts[6] / 1e3;
}

static tl_status describe(tl_context *ctx, const tl_file *file, const tl_read_options *options,
                          tl_description *description) {
    static const tl_sample_type types[] = {{TL_SIGNED, 2, false},
                                           {TL_SIGNED, 4, false},
                                           {TL_FLOATING, 4, false},
                                           {TL_FLOATING, 8, false}};
    unsigned char header[DATE_END];
    TL_TRY(tl_file_read(ctx, file, 0, sizeof header, header));
    const size_t format = field(header, PIXEL_FORMAT, 2), start = field(header, PIXELS_START, 4);
    if (format >= sizeof types / sizeof *types || start < sizeof header)
        return TL_FAIL(ctx, "the FPF header is damaged, or of an unknown version");
    TL_SCRATCH(ctx, tl_plain_layout, layout, 1);
    *layout = (tl_plain_layout){.start = start, .type = types[format]};
    description->state = layout;
    description->frames = 1;
    description->rows = field(header, ROWS, 2);
    description->cols = field(header, COLS, 2);
    if (field(header, IMAGE_TYPE, 2) <= TEMPERATURE_DIFFERENCE)
        snprintf(description->unit, sizeof description->unit, "K");
    read_stamp(header, &description->start);
    return tl_plain_describe(ctx, file, *layout, options, description);
}

static tl_status read_frame(tl_context *ctx, const tl_file *file, const tl_description *description,
                            const tl_selection *selection) {
    selection->stamps[0] = description->start;
    return tl_plain_read(ctx, file, *(tl_plain_layout *)description->state, description, selection);
}

const tl_format tl_format_fpf = {
    .name = "FPF", .recognise = recognise, .describe = describe, .read = read_frame};
