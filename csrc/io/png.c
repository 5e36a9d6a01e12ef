/* PNG through libpng: grey of 1 to 16 bits, also where it is stored as RGB or through a palette. */
#include <png.h>
#include <string.h>

#include "base/size.h"
#include "io/formats.h"
#include "io/picture.h"

typedef struct {
    png_structp png;
    png_infop info;
    tl_context *ctx;
    const tl_file *file;
    size_t position;
    int passes; /* over the rows: 7 if the picture is interlaced */
    bool keep_indices;
} png_reader;

static bool recognise(const tl_file *file) {
    return png_sig_cmp(file->head, 0, 8) == 0;
}

/* libpng reports an error by a jump, which lands in whichever function below last called setjmp. */
static void fail(png_structp png, const char *cause) {
    tl_explain(png_get_error_ptr(png), "the PNG is damaged (%s)", cause);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, const char *warning) {
    (void)png, (void)warning;
}

static void supply_bytes(png_structp png, png_bytep bytes, size_t count) {
    png_reader *reader = png_get_io_ptr(png);
    if (tl_file_read(reader->ctx, reader->file, reader->position, count, bytes) != TL_OK)
        png_longjmp(png, 1);
    reader->position += count;
}

static void destroy(void *handle) {
    png_reader *reader = handle;
    png_destroy_read_struct(&reader->png, &reader->info, NULL);
}

static tl_status read_header(png_reader *reader) {
    if (setjmp(png_jmpbuf(reader->png)))
        return TL_FAILED;
    png_set_read_fn(reader->png, reader, supply_bytes);
    png_set_keep_unknown_chunks(reader->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(reader->png, reader->info);
    png_set_packing(reader->png);
    reader->passes = png_set_interlace_handling(reader->png);
    png_read_update_info(reader->png, reader->info);
    return TL_OK;
}

static tl_status read_row(const png_reader *reader, unsigned char *row) {
    if (setjmp(png_jmpbuf(reader->png)))
        return TL_FAILED;
    png_read_row(reader->png, row, NULL);
    return TL_OK;
}

/* The checksum of the last rows comes after them. */
static tl_status read_end(const png_reader *reader) {
    if (setjmp(png_jmpbuf(reader->png)))
        return TL_FAILED;
    png_read_end(reader->png, NULL);
    return TL_OK;
}

static tl_status describe(tl_context *ctx, const tl_file *file, const tl_read_options *options,
                          tl_description *description) {
    if (memmem(file->head, sizeof file->head, "\0\0\0\10acTL", 8))
        return TL_FAIL(ctx, "an animated PNG is not read; export a file for each frame, or a TIFF");
    TL_SCRATCH(ctx, png_reader, reader, 1);
    *reader = (png_reader){.ctx = ctx, .file = file, .keep_indices = options->plain_array};
    reader->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, ctx, fail, ignore_warning);
    reader->info = png_create_info_struct(reader->png);
    TL_TRY(tl_defer(ctx, destroy, reader));
    if (!reader->info)
        return TL_FAIL(ctx, "not enough memory");
    TL_TRY(read_header(reader));
    description->state = reader;
    description->frames = 1;
    description->rows = png_get_image_height(reader->png, reader->info);
    description->cols = png_get_image_width(reader->png, reader->info);
    return tl_check_expansion(ctx, file,
                              description->rows * png_get_rowbytes(reader->png, reader->info));
}

static tl_pixels pixel_layout(const png_reader *reader, size_t cols, tl_palette *palette) {
    const size_t size = png_get_bit_depth(reader->png, reader->info) / 8;
    const size_t samples = png_get_channels(reader->png, reader->info);
    tl_pixels pixels = {.first = {NULL, cols, samples * size, {TL_UNSIGNED, size, true}},
                        .channels = samples >= 3 ? 3 : 1,
                        .channel_stride = size};
    png_colorp colours;
    int count;
    if (png_get_color_type(reader->png, reader->info) == PNG_COLOR_TYPE_PALETTE &&
        png_get_PLTE(reader->png, reader->info, &colours, &count)) {
        memcpy(palette->rgb, colours, (size_t)count * sizeof *colours);
        pixels.palette = tl_palette_in_use(palette, reader->keep_indices);
    }
    return pixels;
}

static tl_status read_frame(tl_context *ctx, const tl_file *file, const tl_description *description,
                            const tl_selection *selection) {
    (void)file;
    const png_reader *reader = description->state;
    const size_t row_bytes = png_get_rowbytes(reader->png, reader->info);
    const size_t rows_held = reader->passes > 1 ? description->rows : 1;
    TL_SCRATCH(ctx, unsigned char, rows, tl_size_mul(rows_held, row_bytes));
    tl_palette palette = {0};
    tl_pixels pixels = pixel_layout(reader, description->cols, &palette);
    for (int pass = 1; pass <= reader->passes; pass++)
        for (size_t row = 0; row < description->rows; row++) {
            unsigned char *bytes = rows + row % rows_held * row_bytes;
            TL_TRY(read_row(reader, bytes));
            pixels.first.bytes = bytes;
            if (pass == reader->passes)
                TL_TRY(tl_store_pixels(ctx, selection, 0, row, 0, pixels));
        }
    TL_TRY(read_end(reader));
    return tl_read_progress(ctx, selection, 1);
}

const tl_format tl_format_png = {
    .name = "PNG", .recognise = recognise, .describe = describe, .read = read_frame};
