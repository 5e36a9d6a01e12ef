#include "draw/drawing.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>
#include <string.h>

#include "base/size.h"
#include "draw/elements.h"
#include "draw/png.h"

/* Cairo writes a few bytes at a time; the sink gets them in large pieces. */
typedef struct {
    const tl_context *ctx;
    tl_byte_sink *sink;
    void *receiver;
    tl_status status; /* once this is not TL_OK, nothing more reaches the sink */
    size_t buffered;
    char bytes[1 << 16];
} outlet;

static tl_status flush(outlet *out) {
    if (out->status == TL_OK)
        out->status = out->sink(out->receiver, out->bytes, out->buffered);
    out->buffered = 0;
    return out->status;
}

static tl_status buffer_bytes(void *receiver, const char *bytes, size_t count) {
    outlet *out = receiver;
    if (out->status == TL_OK)
        out->status = tl_poll(out->ctx);
    for (size_t done = 0; done < count;) {
        const size_t part = tl_size_min(count - done, sizeof out->bytes - out->buffered);
        memcpy(out->bytes + out->buffered, bytes + done, part);
        done += part;
        out->buffered += part;
        if (out->buffered == sizeof out->bytes)
            flush(out);
    }
    return out->status;
}

static cairo_status_t write_bytes(void *out, const unsigned char *bytes, unsigned int count) {
    return buffer_bytes(out, (const char *)bytes, count) == TL_OK ? CAIRO_STATUS_SUCCESS
                                                                  : CAIRO_STATUS_WRITE_ERROR;
}

static void destroy_pen(void *pen) {
    cairo_destroy(pen);
}

/* Makes a cairo context for the surface, and hands both to the arena to destroy. */
static tl_status open_pen(tl_context *ctx, cairo_surface_t *surface, cairo_t **pen) {
    TL_TRY(tl_own_surface(ctx, surface));
    *pen = cairo_create(surface);
    return tl_defer(ctx, destroy_pen, *pen);
}

static tl_status open_raster(tl_context *ctx, const tl_page *page, cairo_t **pen) {
    const double scale = page->pixels_per_point;
    const double rounding = 1e-6; /* so that 3.5 inches at 300 dpi are not 1051 dots */
    const double cols = ceil(page->width * scale - rounding);
    const double rows = ceil(page->height * scale - rounding);
    if (fmax(cols, rows) > TL_MAX_PAGE_SIDE || cols * rows > TL_MAX_PAGE_PIXELS)
        return TL_FAIL(ctx,
                       "a PNG may have %d pixels a side and %d million in all, got %.0f x %.0f; "
                       "lower the dpi, or save as SVG or PDF",
                       TL_MAX_PAGE_SIDE, TL_MAX_PAGE_PIXELS / 1000000, cols, rows);
    const int stride = cairo_format_stride_for_width(CAIRO_FORMAT_RGB24, (int)cols);
    TL_SCRATCH(ctx, unsigned char, pixels, tl_size_mul((size_t)stride, (size_t)rows));
    cairo_surface_t *surface = cairo_image_surface_create_for_data(pixels, CAIRO_FORMAT_RGB24,
                                                                   (int)cols, (int)rows, stride);
    TL_TRY(open_pen(ctx, surface, pen));
    cairo_scale(*pen, scale, scale);
    return TL_OK;
}

static tl_status check_vector_size(tl_context *ctx, const tl_page *page) {
    size_t points = 0;
    for (size_t i = 0; i < page->count; i++) {
        const tl_element *element = &page->elements[i];
        const size_t weight = element->kind == TL_DOTS ? TL_POINTS_PER_DOT : 1;
        points = tl_size_add(points, tl_size_mul(element->points.rows, weight));
    }
    if (points > TL_MAX_VECTOR_POINTS)
        return TL_FAIL(ctx, "an SVG or PDF holds about %d dots, or %d points of lines; save as PNG",
                       TL_MAX_VECTOR_POINTS / TL_POINTS_PER_DOT, TL_MAX_VECTOR_POINTS);
    return TL_OK;
}

static tl_status open_page(tl_context *ctx, const tl_page *page, outlet *out, cairo_t **pen) {
    if (page->format == TL_PNG)
        return open_raster(ctx, page, pen);
    TL_TRY(check_vector_size(ctx, page));
    cairo_surface_t *surface =
        page->format == TL_SVG
            ? cairo_svg_surface_create_for_stream(write_bytes, out, page->width, page->height)
            : cairo_pdf_surface_create_for_stream(write_bytes, out, page->width, page->height);
    if (page->format == TL_SVG)
        cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PT);
    return open_pen(ctx, surface, pen);
}

static tl_status draw_page(tl_context *ctx, const tl_page *page, outlet *out) {
    cairo_t *pen;
    TL_TRY(open_page(ctx, page, out, &pen));
    cairo_set_source_rgb(pen, 1, 1, 1);
    cairo_paint(pen);
    cairo_scale(pen, page->zoom, page->zoom);
    for (size_t i = 0; i < page->count; i++)
        TL_TRY(tl_draw_element(ctx, pen, &page->elements[i]));
    TL_TRY(tl_check_cairo(ctx, cairo_status(pen)));

    cairo_surface_t *surface = cairo_get_target(pen);
    if (page->format == TL_PNG)
        TL_TRY(tl_png_encode(ctx, surface, 72 * page->pixels_per_point, buffer_bytes, out));
    cairo_surface_finish(surface);
    TL_TRY(flush(out));
    return tl_check_cairo(ctx, cairo_surface_status(surface));
}

tl_status tl_page_encode(tl_context *ctx, const tl_page *page, tl_byte_sink *sink, void *receiver) {
    TL_SCRATCH(ctx, outlet, out, 1);
    *out = (outlet){.ctx = ctx, .sink = sink, .receiver = receiver};
    const tl_status status = draw_page(ctx, page, out);
    out->status = TL_CANCELLED; /* a surface that is destroyed unfinished still tries to write */
    return status;
}

tl_status tl_text_width(tl_context *ctx, tl_lettering lettering, double *width) {
    cairo_t *pen;
    TL_TRY(open_pen(ctx, cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1), &pen));
    tl_select_font(pen, lettering);
    cairo_text_extents_t extents;
    cairo_text_extents(pen, lettering.text, &extents);
    *width = extents.x_advance;
    return tl_check_cairo(ctx, cairo_status(pen));
}
