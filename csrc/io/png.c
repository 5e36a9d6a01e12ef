/* PNG through libpng: grey of 1 to 16 bits, also where it is stored as RGB or through a palette. */
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "base/size.h"
#include "io/formats.h"
#include "io/picture.h"
#include "io/png_counts.h"

typedef struct {
    png_structp png;
    png_infop info;
    tl_context *ctx;
    const tl_file *file;
    size_t position;
    int passes; /* over the rows: 7 if the picture is interlaced */
    bool keep_indices;
    tl_answer swap_bytes;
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
    *reader = (png_reader){.ctx = ctx,
                           .file = file,
                           .keep_indices = options->plain_array,
                           .swap_bytes = options->swap_bytes};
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
    tl_pixels pixels = {
        .first = {NULL, cols, samples * size, {TL_UNSIGNED, size, reader->swap_bytes != TL_YES}},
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

static bool holds_counts(const png_reader *reader) {
    return png_get_bit_depth(reader->png, reader->info) == 16 &&
           png_get_color_type(reader->png, reader->info) == PNG_COLOR_TYPE_GRAY;
}

/* The sums of the steps between neighbouring pixels, in either order of their bytes. In the wrong
 * order, the noise of the low byte is 256 times as large. */
typedef struct {
    uint64_t as_stored, swapped;
    size_t steps;
    unsigned last_bits; /* those that are set in the second byte of any pixel */
} roughness;

static void add_roughness(roughness *sums, const unsigned char *row, size_t cols) {
    for (size_t col = 1; col < cols; col++) {
        const int first = row[2 * col] - row[2 * col - 2];
        const int second = row[2 * col + 1] - row[2 * col - 1];
        sums->as_stored += (uint64_t)abs(256 * first + second);
        sums->swapped += (uint64_t)abs(256 * second + first);
        sums->last_bits |= row[2 * col + 1];
    }
    sums->steps += cols - 1;
}

/* Eight-bit values that were multiplied by 256 are smoother when swapped too, and are right. */
static tl_status check_byte_order(tl_context *ctx, roughness sums) {
    enum { FEWEST_STEPS = 64, CLEAR_RATIO = 8 };
    if (sums.steps < FEWEST_STEPS || sums.last_bits == 0 ||
        sums.as_stored <= CLEAR_RATIO * sums.swapped)
        return TL_OK;
    return TL_FAIL(ctx,
                   "the picture is noise in PNG's byte order and smooth in the other, in which "
                   "FLIR's cameras write it; give swap_bytes = true, or swap_bytes = false to "
                   "take it as it is");
}

tl_status tl_png_counts(tl_context *ctx, const tl_file *file, size_t rows, size_t cols,
                        unsigned char *bytes, bool *big_endian) {
    const tl_read_options options = tl_read_defaults();
    tl_description found = {0};
    TL_TRY(describe(ctx, file, &options, &found));
    const png_reader *reader = found.state;
    if (found.rows != rows || found.cols != cols || !holds_counts(reader))
        return TL_FAIL(ctx, "the PNG is damaged (its size or depth is not that of the frame)");
    for (int pass = 0; pass < reader->passes; pass++)
        for (size_t row = 0; row < rows; row++)
            TL_TRY(read_row(reader, bytes + 2 * row * cols));
    roughness sums = {0};
    for (size_t row = 0; row < rows; row++)
        add_roughness(&sums, bytes + 2 * row * cols, cols);
    *big_endian = sums.as_stored < sums.swapped;
    return read_end(reader);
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
    const bool in_doubt =
        reader->swap_bytes == TL_UNSAID && !reader->keep_indices && holds_counts(reader);
    roughness sums = {0};
    for (int pass = 1; pass <= reader->passes; pass++)
        for (size_t row = 0; row < description->rows; row++) {
            unsigned char *bytes = rows + row % rows_held * row_bytes;
            TL_TRY(read_row(reader, bytes));
            pixels.first.bytes = bytes;
            if (pass < reader->passes)
                continue;
            if (in_doubt)
                add_roughness(&sums, bytes, description->cols);
            TL_TRY(tl_store_pixels(ctx, selection, 0, row, 0, pixels));
        }
    TL_TRY(read_end(reader));
    TL_TRY(check_byte_order(ctx, sums));
    return tl_read_progress(ctx, selection, 1);
}

const tl_format tl_format_png = {
    .name = "PNG", .recognise = recognise, .describe = describe, .read = read_frame};
