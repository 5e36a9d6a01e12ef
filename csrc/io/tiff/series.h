/* Which pages of a TIFF are the recording. */
#pragma once

#include "io/tiff/description.h"

/* Pages that are stored alike, and that no description sets apart. */
typedef struct {
    tl_tiff_page page;
    tl_list directories; /* of uint64_t: where each is in the file */
    size_t uncompressed; /* how many of them */
    tl_tiff_layout layout;
    bool cut_short; /* the file is, after these pages */
} tl_tiff_series;

/* The series that options->series names, or else the only one that could be the recording. It has a
 * page at least, and description->frames is their number. */
tl_status tl_tiff_find_series(tl_context *ctx, TIFF *handle, const tl_file *file,
                              const tl_read_options *options, tl_description *description,
                              tl_tiff_series *series);
