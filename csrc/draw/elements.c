#include "draw/elements.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "draw/png.h"

/* Cairo's fixed-point coordinates wrap round, so nothing is drawn further out than this. */
static const double MAX_COORDINATE = TL_MAX_PAGE_SIDE;

/* Stroking time grows faster than a path's length, so long lines go in parts. */
enum { SEGMENTS_PER_STROKE = 500 };

typedef struct {
    double x, y;
} point;

/* A point of a polyline, or NaN (a gap) beyond either end. The index before 0 wraps round to
 * SIZE_MAX, so it is beyond the end too. */
static point point_at(tl_matrix points, size_t index) {
    if (index >= points.rows)
        return (point){NAN, NAN};
    return (point){points.data[2 * index], points.data[2 * index + 1]};
}

static bool is_finite(point p) {
    return isfinite(p.x) && isfinite(p.y);
}

typedef struct {
    double low, high;
} interval;

typedef struct {
    interval x, y;
} region;

/* The element's clip rectangle, widened by a line width so that points clamped to its edge are not
 * seen. */
static region region_of(const tl_element *element) {
    if (!element->clipped)
        return (region){{-MAX_COORDINATE, MAX_COORDINATE}, {-MAX_COORDINATE, MAX_COORDINATE}};
    const tl_rectangle box = element->box;
    const double margin = element->width + 1;
    return (region){{box.x - margin, box.x + box.width + margin},
                    {box.y - margin, box.y + box.height + margin}};
}

static double clamp(double coordinate, interval allowed) {
    return fmax(allowed.low, fmin(allowed.high, coordinate));
}

/* Moves the end (u, v) of a segment along that segment, until u is within the allowed interval. */
static void clip_end(double *u, double *v, double other_u, double other_v, interval allowed) {
    const double edge = clamp(*u, allowed);
    if (edge != *u && edge != clamp(other_u, allowed))
        *v = other_v + (*v - other_v) * ((edge - other_u) / (*u - other_u));
    *u = edge;
}

/* Clips one end of a segment to the visible region. Cairo would otherwise compute every dash of the
 * part that it then clips away. */
static point visible_end(point end, point other, region visible) {
    clip_end(&end.x, &end.y, other.x, other.y, visible.x);
    clip_end(&end.y, &end.x, other.y, other.x, visible.y);
    return (point){clamp(end.x, visible.x), clamp(end.y, visible.y)};
}

static tl_status draw_line(const tl_context *ctx, cairo_t *pen, const tl_element *line) {
    const double dashes[] = {2.5 * line->width + 1, 2.5 * line->width + 1};
    cairo_set_dash(pen, dashes, line->dashed ? 2 : 0, 0);
    cairo_set_line_width(pen, line->width);
    cairo_set_line_cap(pen, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(pen, CAIRO_LINE_JOIN_ROUND);
    const region visible = region_of(line);
    point pen_at = {NAN, NAN};
    for (size_t i = 0, segments = 0; i < line->points.rows; i++) {
        const point b = point_at(line->points, i), before = point_at(line->points, i - 1);
        const bool alone = !is_finite(before) && !is_finite(point_at(line->points, i + 1));
        const point a = alone ? b : before;
        if (!is_finite(a) || !is_finite(b))
            continue;
        const point from = visible_end(a, b, visible), to = visible_end(b, a, visible);
        if (!cairo_has_current_point(pen) || from.x != pen_at.x || from.y != pen_at.y)
            cairo_move_to(pen, from.x, from.y);
        cairo_line_to(pen, to.x, to.y);
        pen_at = to;
        if (++segments % SEGMENTS_PER_STROKE == 0) {
            cairo_stroke(pen);
            TL_TRY(tl_poll(ctx));
        }
    }
    cairo_stroke(pen);
    return TL_OK;
}

static tl_status draw_polygon(cairo_t *pen, const tl_element *polygon) {
    const interval allowed = {-MAX_COORDINATE, MAX_COORDINATE};
    for (size_t i = 0; i < polygon->points.rows; i++) {
        const point p = point_at(polygon->points, i);
        if (is_finite(p))
            cairo_line_to(pen, clamp(p.x, allowed), clamp(p.y, allowed));
    }
    cairo_fill(pen);
    return TL_OK;
}

/* Each shape has about the area of the circle of the same width. */
static void draw_marker(cairo_t *pen, tl_marker marker, point centre, double width) {
    static const struct {
        size_t count;
        point corners[4];
    } shapes[] = {
        [TL_SQUARE] = {4, {{-0.45, -0.45}, {0.45, -0.45}, {0.45, 0.45}, {-0.45, 0.45}}},
        [TL_TRIANGLE] = {3, {{0, -0.78}, {0.67, 0.39}, {-0.67, 0.39}}},
        [TL_DIAMOND] = {4, {{0, -0.65}, {0.65, 0}, {0, 0.65}, {-0.65, 0}}},
        [TL_CROSS] = {4, {{-0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}, {0.5, -0.5}}},
        /* A round-capped line of no length takes a fraction of the bytes of four arcs. */
        [TL_CIRCLE] = {2, {{0, 0}, {0, 0}}},
    };
    const bool stroked = marker == TL_CIRCLE || marker == TL_CROSS;
    for (size_t i = 0; i < shapes[marker].count; i++) {
        const point corner = shapes[marker].corners[i];
        if (stroked && i % 2 == 0)
            cairo_new_sub_path(pen);
        cairo_line_to(pen, centre.x + corner.x * width, centre.y + corner.y * width);
    }
    if (stroked)
        cairo_stroke(pen);
    else
        cairo_fill(pen);
}

static tl_status draw_dots(const tl_context *ctx, cairo_t *pen, const tl_element *dots) {
    cairo_set_line_width(pen, dots->marker == TL_CROSS ? dots->width / 4 : dots->width);
    cairo_set_line_cap(pen, CAIRO_LINE_CAP_ROUND);
    for (size_t i = 0; i < dots->points.rows; i++) {
        const point p = point_at(dots->points, i);
        if (fabs(p.x) < MAX_COORDINATE && fabs(p.y) < MAX_COORDINATE)
            draw_marker(pen, dots->marker, p, dots->width);
        TL_TRY(tl_poll(ctx));
    }
    return TL_OK;
}

void tl_select_font(cairo_t *pen, tl_lettering lettering) {
    /* Unhinted metrics give a text one width at every scale and in every format. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(pen, options);
    cairo_font_options_destroy(options);
    cairo_select_font_face(pen, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL,
                           lettering.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(pen, lettering.size);
}

static tl_status draw_text(cairo_t *pen, const tl_element *text) {
    if (text->upward)
        cairo_transform(pen, &(cairo_matrix_t){.yx = -1, .xy = 1});
    tl_select_font(pen, text->lettering);
    cairo_move_to(pen, 0, 0);
    cairo_show_text(pen, text->lettering.text);
    cairo_new_path(pen);
    return TL_OK;
}

static void destroy_surface(void *surface) {
    cairo_surface_destroy(surface);
}

tl_status tl_check_cairo(tl_context *ctx, cairo_status_t status) {
    return status ? TL_FAIL(ctx, "cannot draw: %s", cairo_status_to_string(status)) : TL_OK;
}

tl_status tl_own_surface(tl_context *ctx, cairo_surface_t *surface) {
    TL_TRY(tl_defer(ctx, destroy_surface, surface));
    return tl_check_cairo(ctx, cairo_surface_status(surface));
}

static void copy_pixels(const tl_element *picture, cairo_surface_t *surface) {
    const tl_matrix32 pixels = picture->pixels;
    const size_t stride = (size_t)cairo_image_surface_get_stride(surface) / sizeof(uint32_t);
    uint32_t *out = (uint32_t *)cairo_image_surface_get_data(surface);
    for (size_t row = 0; row < pixels.rows; row++)
        for (size_t col = 0; col < pixels.cols; col++) {
            const float color = pixels.data[row * pixels.cols + col];
            const bool valid = color >= 0 && color <= 0xffffff;
            out[row * stride + col] = 0xff000000 | (valid ? (uint32_t)color : picture->color);
        }
    cairo_surface_mark_dirty(surface);
}

static tl_status write_to_file(void *file, const char *bytes, size_t count) {
    fwrite(bytes, 1, count, file);
    return TL_OK;
}

/* An SVG holds a picture as PNG, and takes one that comes with the surface as it is. */
static tl_status attach_png(tl_context *ctx, cairo_surface_t *surface) {
    char *bytes = NULL;
    size_t count = 0;
    FILE *file = open_memstream(&bytes, &count);
    if (!file)
        return TL_FAIL(ctx, "not enough memory");
    const tl_status status = tl_png_encode(ctx, surface, 0, write_to_file, file);
    const bool whole = !ferror(file);
    if (fclose(file) == 0 && whole && status == TL_OK &&
        cairo_surface_set_mime_data(surface, CAIRO_MIME_TYPE_PNG, (unsigned char *)bytes, count,
                                    free, bytes) == CAIRO_STATUS_SUCCESS)
        return TL_OK;
    free(bytes);
    return status == TL_OK ? TL_FAIL(ctx, "not enough memory") : status;
}

static tl_status draw_picture(tl_context *ctx, cairo_t *pen, const tl_element *picture) {
    const int rows = (int)picture->pixels.rows, cols = (int)picture->pixels.cols;
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, cols, rows);
    TL_TRY(tl_own_surface(ctx, surface));
    copy_pixels(picture, surface);
    if (cairo_surface_get_type(cairo_get_target(pen)) == CAIRO_SURFACE_TYPE_SVG)
        TL_TRY(attach_png(ctx, surface));
    cairo_translate(pen, picture->box.x, picture->box.y);
    cairo_scale(pen, picture->box.width / cols, picture->box.height / rows);

    /* Pixels are drawn as sharp squares, unless the picture has to be reduced to fit a PNG. */
    double across = 1, down = 1;
    cairo_user_to_device_distance(pen, &across, &down);
    const bool raster = cairo_surface_get_type(cairo_get_target(pen)) == CAIRO_SURFACE_TYPE_IMAGE;
    const bool reduced = raster && fmin(across, down) < 0.999;
    cairo_pattern_t *pattern = cairo_pattern_create_for_surface(surface);
    cairo_pattern_set_filter(pattern, reduced ? CAIRO_FILTER_GOOD : CAIRO_FILTER_NEAREST);
    cairo_pattern_set_extend(pattern, reduced ? CAIRO_EXTEND_PAD : CAIRO_EXTEND_NONE);
    cairo_set_source(pen, pattern);
    cairo_pattern_destroy(pattern);
    cairo_rectangle(pen, 0, 0, cols, rows);
    cairo_fill(pen);
    return TL_OK;
}

static tl_status draw_by_kind(tl_context *ctx, cairo_t *pen, const tl_element *element) {
    switch (element->kind) {
    case TL_LINE: return draw_line(ctx, pen, element);
    case TL_POLYGON: return draw_polygon(pen, element);
    case TL_DOTS: return draw_dots(ctx, pen, element);
    case TL_TEXT: return draw_text(pen, element);
    default: return draw_picture(ctx, pen, element);
    }
}

static double channel(uint32_t color, int shift) {
    return (color >> shift & 0xff) / 255.0;
}

tl_status tl_draw_element(tl_context *ctx, cairo_t *pen, const tl_element *element) {
    const tl_block *mark = tl_mark(ctx);
    cairo_save(pen);
    cairo_translate(pen, element->x, element->y);
    if (element->clipped) {
        const tl_rectangle box = element->box;
        cairo_rectangle(pen, box.x, box.y, box.width, box.height);
        cairo_clip(pen);
    }
    cairo_set_source_rgba(pen, channel(element->color, 16), channel(element->color, 8),
                          channel(element->color, 0), element->opacity);
    TL_TRY(draw_by_kind(ctx, pen, element));
    cairo_restore(pen);
    tl_release(ctx, mark);
    return tl_poll(ctx);
}
