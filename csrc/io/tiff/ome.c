/* OME's XML, through Expat. https://www.openmicroscopy.org/Schemas/OME/2016-06/ome.xsd */
#include <expat.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/size.h"
#include "io/keys.h"
#include "io/tiff/description.h"

typedef struct {
    tl_context *ctx;
    tl_list *layouts;
    size_t samples; /* of a pixel: so many channels share a page */
    tl_status status;
} ome_reader;

static const char *attribute(const char **attributes, const char *name, const char *fallback) {
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return fallback;
}

static size_t count_of(const char **attributes, const char *name, const char *fallback) {
    return strtoull(attribute(attributes, name, fallback), NULL, 10);
}

static double number_of(const char **attributes, const char *name) {
    return tl_leading_number(attribute(attributes, name, NULL));
}

static tl_status add_image(const ome_reader *reader, const char **given) {
    const size_t extents[] = {tl_size_blocks(count_of(given, "SizeC", "1"), reader->samples),
                              count_of(given, "SizeZ", "1"), count_of(given, "SizeT", "1")};
    const tl_tiff_layout layout = {
        .pages = tl_size_mul(tl_size_mul(extents[0], extents[1]), extents[2]),
        .long_axes = (extents[0] > 1) + (extents[1] > 1) + (extents[2] > 1),
        .pixel_mm = {number_of(given, "PhysicalSizeX") *
                         tl_millimetres_in(attribute(given, "PhysicalSizeXUnit", "µm")),
                     number_of(given, "PhysicalSizeY") *
                         tl_millimetres_in(attribute(given, "PhysicalSizeYUnit", "µm"))},
        .interval_s = number_of(given, "TimeIncrement") *
                      tl_seconds_in(attribute(given, "TimeIncrementUnit", "s"))};
    return tl_list_append(reader->ctx, reader->layouts, &layout, sizeof layout);
}

/* Times are taken only while the planes come in their order. */
static tl_status add_plane(const ome_reader *reader, const char **given) {
    tl_tiff_layout *layout = (tl_tiff_layout *)reader->layouts->items + reader->layouts->count - 1;
    const double time =
        number_of(given, "DeltaT") * tl_seconds_in(attribute(given, "DeltaTUnit", "s"));
    if (!isfinite(time) || count_of(given, "TheT", "0") != layout->times.count)
        return TL_OK;
    return tl_list_append(reader->ctx, &layout->times, &time, sizeof time);
}

static void start_element(void *state, const char *name, const char **attributes) {
    ome_reader *reader = state;
    name = strchr(name, ':') ? strchr(name, ':') + 1 : name;
    if (reader->status == TL_OK && strcmp(name, "Pixels") == 0)
        reader->status = add_image(reader, attributes);
    if (reader->status == TL_OK && strcmp(name, "Plane") == 0 && reader->layouts->count > 0)
        reader->status = add_plane(reader, attributes);
}

/* XML that is not well formed gives what comes before the fault. */
tl_status tl_tiff_read_ome(tl_context *ctx, TIFF *handle, tl_list *layouts) {
    const char *text = tl_tiff_description(handle);
    if (!strstr(text, "<OME") && !strstr(text, ":OME"))
        return TL_OK;
    XML_Parser parser = XML_ParserCreate(NULL);
    if (!parser)
        return TL_FAIL(ctx, "not enough memory");
    ome_reader reader = {ctx, layouts, tl_size_max(tl_tiff_page_of(handle).samples, 1), TL_OK};
    XML_SetUserData(parser, &reader);
    XML_SetStartElementHandler(parser, start_element);
    XML_Parse(parser, text, (int)tl_size_min(strlen(text), INT_MAX), true);
    XML_ParserFree(parser);
    return reader.status;
}
