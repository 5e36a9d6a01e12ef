#include "io/tiff/description.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/keys.h"

const char *tl_tiff_description(TIFF *handle) {
    const char *text = "";
    TIFFGetField(handle, TIFFTAG_IMAGEDESCRIPTION, &text);
    return text;
}

/* `names` has a blank on either side of each. */
typedef struct {
    const char *names;
    double size;
} unit;

/* ImageJ writes the micro sign as Java's escape. Others use Latin-1, UTF-8, or the Greek letter. */
static const char *after_micro_sign(const char *name) {
    static const char *const signs[] = {"\\u00B5", "\\u00b5", "\\u03BC", "\xB5", "µ", "μ", "u"};
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
        if (strncmp(name, signs[i], strlen(signs[i])) == 0)
            return name + strlen(signs[i]);
    return NULL;
}

/* `units` ends with NULL names. */
static double size_of(const char *name, const unit *units) {
    const char *rest = after_micro_sign(name), *word = rest ? rest : name;
    char padded[32];
    snprintf(padded, sizeof padded, " %.*s ", (int)strcspn(word, "\r\n"), word);
    while (units->names && !strstr(units->names, padded))
        units++;
    return units->names ? units->size * (rest ? 1e-6 : 1) : NAN;
}

double tl_millimetres_in(const char *name) {
    static const unit units[] = {{" nm nanometer nanometers ", 1e-6},
                                 {" micron microns micrometer micrometers ", 1e-3},
                                 {" mm millimeter millimeters ", 1},
                                 {" cm centimeter centimeters ", 10},
                                 {" in inch inches ", 25.4},
                                 {" m meter meters metre metres ", 1000},
                                 {NULL, 0}};
    return size_of(name, units);
}

double tl_seconds_in(const char *name) {
    static const unit units[] = {{" ns nsec ", 1e-9},
                                 {" microsecond microseconds ", 1e-6},
                                 {" ms msec millisecond milliseconds ", 1e-3},
                                 {" s sec secs second seconds ", 1},
                                 {" min minute minutes ", 60},
                                 {" h hr hour hours ", 3600},
                                 {NULL, 0}};
    return size_of(name, units);
}

static double imagej_pixel_mm(TIFF *handle, uint32_t tag, const char *unit_name,
                              tl_description *description) {
    float pixels_per_unit = 0;
    TIFFGetField(handle, tag, &pixels_per_unit);
    if (!unit_name || pixels_per_unit <= 0)
        return NAN;
    const double size = tl_millimetres_in(unit_name);
    /* ImageJ takes these for a scale when it opens a picture that was made for the screen. */
    if (size == tl_millimetres_in("inch") && (pixels_per_unit == 72 || pixels_per_unit == 96)) {
        tl_note(description, "the file's scale is that of a screen, and was left out");
        return NAN;
    }
    if (isnan(size) && strncmp(unit_name, "pixel", strlen("pixel")) != 0)
        tl_note(description, "the file's unit of length is not known; give pixel_mm");
    return size / pixels_per_unit;
}

void tl_tiff_read_imagej(TIFF *handle, tl_tiff_layout *layout, tl_description *description) {
    const char *text = tl_tiff_description(handle);
    if (strncmp(text, "ImageJ=", strlen("ImageJ=")) != 0)
        return;
    layout->pages = tl_count_after(text, "\nimages=");
    layout->long_axes = (tl_count_after(text, "\nchannels=") > 1) +
                        (tl_count_after(text, "\nslices=") > 1) +
                        (tl_count_after(text, "\nframes=") > 1);
    const char *x_unit = tl_text_after(text, "\nunit="), *y_unit = tl_text_after(text, "\nyunit=");
    layout->pixel_mm[0] = imagej_pixel_mm(handle, TIFFTAG_XRESOLUTION, x_unit, description);
    layout->pixel_mm[1] =
        imagej_pixel_mm(handle, TIFFTAG_YRESOLUTION, y_unit ? y_unit : x_unit, description);
    /* ImageJ's own "fps" is the speed of playback, and says nothing of the camera. */
    const char *time_unit = tl_text_after(text, "\ntunit=");
    layout->interval_s = tl_leading_number(tl_text_after(text, "\nfinterval=")) *
                         (time_unit ? tl_seconds_in(time_unit) : 1);
    if (tl_text_after(text, "\ncf="))
        tl_note(description, "the values are as stored, without ImageJ's calibration; if that is a "
                             "straight line, give it as scale and offset");
}

tl_shape tl_tiff_shape(TIFF *handle) {
    const char *json = tl_tiff_description(handle);
    const char *text = json[0] == '{' ? tl_text_after(json, "\"shape\"") : NULL;
    tl_shape shape = {0};
    for (char *end; text && shape.rank < TL_MAX_RANK; text = end) {
        text += strspn(text, ":[, \n");
        shape.extent[shape.rank] = strtoull(text, &end, 10);
        if (end == text)
            break;
        shape.rank++;
    }
    const tl_tiff_page page = tl_tiff_page_of(handle);
    /* tifffile keeps a last axis of one channel in the shape, and not in the pages. */
    if (shape.rank > 2 && shape.extent[shape.rank - 1] == 1 && page.cols > 1)
        shape.rank--;
    const bool fits = page.samples == 1 && shape.rank > 0 &&
                      shape.extent[shape.rank - 1] == page.cols &&
                      (shape.rank > 1 ? shape.extent[shape.rank - 2] : 1) == page.rows;
    return fits ? shape : (tl_shape){0};
}
