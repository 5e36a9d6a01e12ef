/* The conventions for a TIFF's ImageDescription: ImageJ's lines of key=value, OME's XML, and
 * tifffile's JSON with a "shape", which our own files follow. */
#pragma once

#include "io/list.h"
#include "io/tiff/tiff.h"

/* What a description says of one run of pages. */
typedef struct {
    size_t pages;       /* 0 if it does not say */
    size_t long_axes;   /* how many of channels, slices and frames the pages run along */
    double pixel_mm[2]; /* width and height; NAN if it does not say */
    double interval_s;
    tl_list times; /* of double: each page's, in seconds, as far as they are given */
} tl_tiff_layout;

/* The description of the current page; "" if it has none. */
const char *tl_tiff_description(TIFF *handle);

/* The shape that tifffile gives the series which starts at the current page; of rank 0 if it gives
 * none whose last two axes are those of the page. */
tl_shape tl_tiff_shape(TIFF *handle);

/* If the current page's description is ImageJ's, fills in the layout. */
void tl_tiff_read_imagej(TIFF *handle, tl_tiff_layout *layout, tl_description *description);

/* If the current page's description is OME's, appends a tl_tiff_layout for each of its images. */
tl_status tl_tiff_read_ome(tl_context *ctx, TIFF *handle, tl_list *layouts);

/* The size of a unit, whose name ends with the text or the line; NAN if it is not known. */
double tl_millimetres_in(const char *unit);
double tl_seconds_in(const char *unit);
