#include "io/flir/records.h"

#include <math.h>
#include <string.h>

#include "base/size.h"

enum { HEADER_BYTES = 64, ENTRY_BYTES = 32, MOST_ENTRIES = 256, IMAGE_HEADER_BYTES = 32 };
enum { PIXEL_RECORD = 0x01, CAMERA_RECORD = 0x20, CAMERA_BYTES = 0x466 };

/* Bytes with their order, which the header and each record choose for themselves. */
typedef struct {
    const unsigned char *bytes;
    bool big_endian;
} fields;

static size_t u16(fields from, size_t offset) {
    return tl_unpack(from.bytes + offset, 2, from.big_endian);
}

static size_t u32(fields from, size_t offset) {
    return tl_unpack(from.bytes + offset, 4, from.big_endian);
}

static double f32(fields from, size_t offset) {
    return tl_unpack_float(from.bytes + offset, from.big_endian);
}

/* Finds a record's byte order. It starts with a small 16-bit number, so its first byte is 0 only if
 * it is big-endian. */
static fields record_fields(const unsigned char *bytes) {
    return (fields){bytes, bytes[0] == 0 && bytes[1] != 0};
}

static void take_entry(fields entry, size_t start, tl_flir_block *block) {
    const size_t type = u16(entry, 0x00);
    const tl_flir_record record = {start + u32(entry, 0x0C), u32(entry, 0x10)};
    if (type == 0 || record.size == 0)
        return;
    block->end = tl_size_max(block->end, record.start + record.size);
    if (type == PIXEL_RECORD && block->pixels.size == 0)
        block->pixels = record;
    if (type == CAMERA_RECORD && block->camera.size == 0)
        block->camera = record;
}

/* Cameras pad JPEG-LS data to a multiple of 8 bytes, and some leave that off the last frame. */
static tl_status forgive_padding(tl_context *ctx, const tl_file *file, tl_flir_block *block) {
    enum { PADDING = 8 };
    const size_t missing = block->end - file->size;
    if (missing >= PADDING || block->pixels.size < PADDING ||
        block->pixels.start + block->pixels.size != block->end)
        return TL_OK;
    unsigned char tail[PADDING];
    TL_TRY(tl_file_read(ctx, file, file->size - sizeof tail, sizeof tail, tail));
    block->cut_short = !memmem(tail, sizeof tail, "\xFF\xD9", 2); /* the end of the data */
    block->pixels.size -= missing;
    return TL_OK;
}

tl_status tl_flir_read_block(tl_context *ctx, const tl_file *file, size_t start,
                             tl_flir_block *block) {
    *block = (tl_flir_block){.cut_short = true};
    unsigned char bytes[MOST_ENTRIES * ENTRY_BYTES];
    if (start + HEADER_BYTES > file->size)
        return TL_OK;
    TL_TRY(tl_file_read(ctx, file, start, HEADER_BYTES, bytes));
    /* A recording that was broken off may end in zeros, or in anything else. */
    if (memcmp(bytes, "FFF", 4) != 0)
        return TL_OK;
    const fields header = {bytes, bytes[0x14] == 0}; /* the version is 100 to 199 */
    const size_t version = u32(header, 0x14), entries = u32(header, 0x1C);
    const size_t directory = start + u32(header, 0x18);
    if (version < 100 || version > 199 || entries > MOST_ENTRIES ||
        directory < start + HEADER_BYTES)
        return TL_FAIL(ctx, "the FFF header at byte %zu is damaged, or of an unknown version",
                       start);
    block->end = directory + entries * ENTRY_BYTES;
    if (block->end > file->size)
        return TL_OK;
    TL_TRY(tl_file_read(ctx, file, directory, entries * ENTRY_BYTES, bytes));
    for (size_t entry = 0; entry < entries; entry++)
        take_entry((fields){bytes + entry * ENTRY_BYTES, header.big_endian}, start, block);
    block->cut_short = block->end > file->size;
    return block->cut_short ? forgive_padding(ctx, file, block) : TL_OK;
}

tl_status tl_flir_ends_at(tl_context *ctx, const tl_file *file, size_t start, bool *ends) {
    *ends = start >= file->size;
    if (*ends || file->size - start >= HEADER_BYTES)
        return TL_OK;
    char first[4];
    const size_t count = tl_size_min(file->size - start, sizeof first);
    TL_TRY(tl_file_read(ctx, file, start, count, first));
    *ends = memcmp(first, "FFF", count) != 0;
    return TL_OK;
}

tl_status tl_flir_read_image(tl_context *ctx, const tl_file *file, tl_flir_record record,
                             tl_flir_image *image) {
    unsigned char bytes[IMAGE_HEADER_BYTES + 4] = {0};
    TL_TRY(tl_file_read(ctx, file, record.start, tl_size_min(record.size, sizeof bytes), bytes));
    const fields header = record_fields(bytes);
    const size_t skipped = tl_size_min(record.size, IMAGE_HEADER_BYTES);
    *image = (tl_flir_image){.rows = u16(header, 4),
                             .cols = u16(header, 2),
                             .big_endian = header.big_endian,
                             .data = {record.start + skipped, record.size - skipped}};
    if (image->data.size == 2 * image->rows * image->cols)
        return TL_OK;
    if (memcmp(bytes + IMAGE_HEADER_BYTES, "\xFF\xD8\xFF", 3) == 0)
        image->packing = TL_FLIR_JPEG_LS;
    if (memcmp(bytes + IMAGE_HEADER_BYTES, "\x89PNG", 4) == 0)
        image->packing = TL_FLIR_PNG;
    if (image->packing != TL_FLIR_PLAIN)
        return TL_OK;
    return TL_FAIL(ctx, "the header claims %zu x %zu pixels, but their record has %zu bytes",
                   image->cols, image->rows, image->data.size);
}

static tl_scene scene_of(fields from) {
    const double humidity = f32(from, 0x3C);
    return (tl_scene){.emissivity = f32(from, 0x20),
                      .distance_m = f32(from, 0x24),
                      .reflected_c = f32(from, 0x28) - TL_ZERO_CELSIUS,
                      .air_c = f32(from, 0x2C) - TL_ZERO_CELSIUS,
                      .window_c = f32(from, 0x30) - TL_ZERO_CELSIUS,
                      .window_transmission = f32(from, 0x34),
                      .humidity = humidity > 2 ? humidity / 100 : humidity};
}

tl_status tl_flir_read_camera(tl_context *ctx, const tl_file *file, tl_flir_record record,
                              tl_flir_camera *camera) {
    unsigned char bytes[CAMERA_BYTES] = {0};
    TL_TRY(tl_file_read(ctx, file, record.start, tl_size_min(record.size, sizeof bytes), bytes));
    const fields from = record_fields(bytes);
    camera->calibration = (tl_calibration){.r1 = f32(from, 0x58),
                                           .b = f32(from, 0x5C),
                                           .f = f32(from, 0x60),
                                           .o = (int32_t)u32(from, 0x308),
                                           .r2 = f32(from, 0x30C),
                                           .alpha1 = f32(from, 0x70),
                                           .alpha2 = f32(from, 0x74),
                                           .beta1 = f32(from, 0x78),
                                           .beta2 = f32(from, 0x7C),
                                           .x = f32(from, 0x80),
                                           .scene = scene_of(from)};
    const double milliseconds = (double)(u32(from, 0x388) & 0xFFFF);
    camera->stamp = record.size >= 0x38C ? (double)u32(from, 0x384) + milliseconds / 1e3 : NAN;
    camera->fps = (double)u16(from, 0x464);
    return TL_OK;
}
