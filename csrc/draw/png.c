#include "draw/png.h"

#include <math.h>
#include <png.h>
#include <stdint.h>

enum { COMPRESSION_LEVEL = 3 }; /* the highest of zlib's quick ones */

typedef struct {
    png_structp png;
    png_infop info;
    tl_context *ctx;
    tl_byte_sink *sink;
    void *receiver;
    tl_status status;
} png_writer;

static void fail(png_structp png, const char *cause) {
    png_writer *writer = png_get_error_ptr(png);
    writer->status = TL_FAIL(writer->ctx, "cannot draw: %s", cause);
    png_longjmp(png, 1);
}

static void pass_on(png_structp png, png_bytep bytes, size_t count) {
    png_writer *writer = png_get_io_ptr(png);
    writer->status = writer->sink(writer->receiver, (const char *)bytes, count);
    if (writer->status != TL_OK)
        png_longjmp(png, 1);
}

static void flush_nothing(png_structp png) {
    (void)png;
}

static void destroy(void *handle) {
    png_writer *writer = handle;
    png_destroy_write_struct(&writer->png, &writer->info);
}

/* A colour map has few colours, whose repeats zlib finds best if no filter disguises them. Only a
 * row that is nearly the one above, as in an enlarged picture, is stored as their difference. */
static int filter_for(const uint32_t *row, const uint32_t *above, int cols) {
    int changed = 0;
    for (int x = 0; x < cols; x++)
        changed += row[x] != above[x];
    return 8 * changed < cols ? PNG_FILTER_UP : PNG_FILTER_NONE;
}

static void write_image(const png_writer *writer, cairo_surface_t *image, double dpi) {
    png_structp png = writer->png;
    const int rows = cairo_image_surface_get_height(image);
    const int cols = cairo_image_surface_get_width(image);
    png_set_IHDR(png, writer->info, (png_uint_32)cols, (png_uint_32)rows, 8, PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    const png_uint_32 per_metre = (png_uint_32)lround(dpi / 0.0254);
    if (per_metre > 0)
        png_set_pHYs(png, writer->info, per_metre, per_metre, PNG_RESOLUTION_METER);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE | PNG_FILTER_UP);
    png_set_compression_level(png, COMPRESSION_LEVEL);
    png_write_info(png, writer->info);
    /* Cairo's pixel is the number 0xXXRRGGBB, in the machine's byte order. */
    const bool blue_first = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    png_set_filler(png, 0, blue_first ? PNG_FILLER_AFTER : PNG_FILLER_BEFORE);
    if (blue_first)
        png_set_bgr(png);
    const uint32_t *row = (const uint32_t *)cairo_image_surface_get_data(image);
    const int stride = cairo_image_surface_get_stride(image) / (int)sizeof *row;
    for (int y = 0; y < rows; y++, row += stride) {
        if (y > 0)
            png_set_filter(png, PNG_FILTER_TYPE_BASE, filter_for(row, row - stride, cols));
        png_write_row(png, (png_const_bytep)row);
    }
    png_write_end(png, NULL);
}

tl_status tl_png_encode(tl_context *ctx, cairo_surface_t *image, double dpi, tl_byte_sink *sink,
                        void *receiver) {
    TL_SCRATCH(ctx, png_writer, writer, 1);
    *writer = (png_writer){.ctx = ctx, .sink = sink, .receiver = receiver};
    writer->png = png_create_write_struct(PNG_LIBPNG_VER_STRING, writer, fail, NULL);
    writer->info = png_create_info_struct(writer->png);
    TL_TRY(tl_defer(ctx, destroy, writer));
    if (!writer->info)
        return TL_FAIL(ctx, "not enough memory");
    cairo_surface_flush(image);
    png_set_write_fn(writer->png, writer, pass_on, flush_nothing);
    if (setjmp(png_jmpbuf(writer->png)) == 0)
        write_image(writer, image, dpi);
    return writer->status;
}
