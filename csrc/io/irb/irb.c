/* InfraTec's IRB, in kelvin. Each image has a table of 256 temperatures. A pixel's high byte picks
 * one, and its low byte says how far to go towards the next. */
#include <stdio.h>
#include <string.h>

#include "io/formats.h"
#include "io/irb/images.h"

enum { KIND = 5, LEVELS = 256 };
enum { UNCOMPRESSED, RUN_LENGTHS };

#define EXPORT "export it from IRBIS as ASCII"

static bool recognise(const tl_file *file) {
    return memcmp(file->head, "\xFFIRB", KIND) == 0;
}

static tl_status check_image(tl_context *ctx, const tl_irb_image *image,
                             const tl_irb_image *first) {
    if (image->compression > RUN_LENGTHS || image->pixel_bytes != 2)
        return TL_FAIL(ctx, "IRB of compression %zu with %zu bytes a pixel is not read; " EXPORT,
                       image->compression, image->pixel_bytes);
    if (image->rows != first->rows || image->cols != first->cols)
        return TL_FAIL(ctx, "expected %zu x %zu pixels, as in frame 1, got %zu x %zu", first->cols,
                       first->rows, image->cols, image->rows);
    const size_t least = image->rows * image->cols * (image->compression == UNCOMPRESSED ? 2 : 1);
    if (least > image->size - TL_IRB_PIXELS)
        return TL_FAIL(ctx, "the header claims %zu x %zu pixels, but their record has %zu bytes",
                       image->cols, image->rows, image->size - TL_IRB_PIXELS);
    return TL_OK;
}

static tl_status describe(tl_context *ctx, const tl_file *file, const tl_read_options *options,
                          tl_description *description) {
    if (memcmp(file->head + KIND, "oSaveIRB", strlen("oSaveIRB")) == 0)
        return TL_FAIL(ctx,
                       "not read: this is an InfraTec recording of the kind oSaveIRB; " EXPORT);
    tl_list list = {0};
    TL_TRY(tl_irb_find_images(ctx, file, options, &list, description));
    const tl_irb_image *images = description->state = list.items;
    for (size_t i = 0; i < list.count; i++)
        TL_TRY(tl_name_place(ctx, check_image(ctx, images + i, images), "frame %zu", i + 1));
    description->rows = images->rows;
    description->cols = images->cols;
    description->start = images->stamp;
    snprintf(description->unit, sizeof description->unit, "K");
    return TL_OK;
}

/* From all the low bytes, and then pairs of a length and a high byte, to pixels: [count, 2]. */
static tl_status unpack_runs(tl_context *ctx, const unsigned char *packed, size_t size,
                             size_t count, unsigned char *pixels) {
    size_t done = 0;
    for (size_t at = count; at + 2 <= size && packed[at] > 0 && done < count; at += 2)
        for (size_t i = 0; i < packed[at] && done < count; i++, done++) {
            pixels[2 * done] = packed[done];
            pixels[2 * done + 1] = packed[at + 1];
        }
    return done == count ? TL_OK : TL_FAIL(ctx, "the packed pixels are damaged");
}

static tl_status read_frame(tl_context *ctx, const tl_file *file, const tl_irb_image *image,
                            const tl_selection *selection, size_t index) {
    TL_SCRATCH(ctx, unsigned char, bytes, image->size);
    TL_TRY(tl_file_read(ctx, file, image->start, image->size, bytes));
    const unsigned char *pixels = bytes + TL_IRB_PIXELS;
    if (image->compression == RUN_LENGTHS) {
        const size_t count = image->rows * image->cols;
        TL_SCRATCH(ctx, unsigned char, unpacked, 2 * count);
        TL_TRY(unpack_runs(ctx, pixels, image->size - TL_IRB_PIXELS, count, unpacked));
        pixels = unpacked;
    }
    double kelvin[LEVELS + 1];
    tl_samples_decode((tl_samples){bytes + TL_IRB_LEVELS, LEVELS, 4, {TL_FLOATING, 4, false}},
                      kelvin);
    kelvin[LEVELS] = kelvin[LEVELS - 1]; /* The table ends there, so hotter pixels clip. */
    TL_SCRATCH(ctx, double, values, image->cols);
    for (size_t row = selection->top; tl_selects_row(selection, row); row++) {
        const unsigned char *pixel = pixels + 2 * row * image->cols;
        for (size_t col = 0; col < image->cols; col++, pixel += 2)
            values[col] =
                kelvin[pixel[1]] + (kelvin[pixel[1] + 1] - kelvin[pixel[1]]) * pixel[0] / LEVELS;
        tl_store_values(selection, index, row, 0, values, image->cols);
    }
    selection->stamps[index] = image->stamp;
    return TL_OK;
}

static tl_status read_frames(tl_context *ctx, const tl_file *file,
                             const tl_description *description, const tl_selection *selection) {
    const tl_irb_image *images = description->state;
    for (size_t index = 0; index < selection->count; index++) {
        const tl_block *mark = tl_mark(ctx);
        const size_t frame = tl_selected_frame(selection, index);
        TL_TRY(tl_name_place(ctx, read_frame(ctx, file, images + frame, selection, index),
                             "frame %zu", frame + 1));
        tl_release(ctx, mark);
        TL_TRY(tl_read_progress(ctx, selection, index + 1));
    }
    return TL_OK;
}

const tl_format tl_format_irb = {
    .name = "IRB", .recognise = recognise, .describe = describe, .read = read_frames};
