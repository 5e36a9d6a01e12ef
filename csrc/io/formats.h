/* The list of formats, and the functions that open, describe and read one file of any of them. */
#pragma once

#include "io/reader.h"

extern const tl_format tl_format_echotherm, tl_format_flir, tl_format_flir_jpeg, tl_format_fpf,
    tl_format_hcc, tl_format_hdf5, tl_format_irb, tl_format_mat, tl_format_npy, tl_format_npz,
    tl_format_png, tl_format_ptw, tl_format_raw, tl_format_sfmov, tl_format_text, tl_format_tiff;

/* Refuses by name, and with what to export instead, a file of a kind that we know and do not
 * read. TL_OK for any other. */
tl_status tl_refuse_foreign(tl_context *ctx, const tl_file *file);

typedef struct {
    const tl_file *file;
    const tl_format *format; /* NULL if none knows the file */
    tl_description description;
} tl_source;

/* Opens the file and finds its format. All that a source holds is in the arena. */
tl_status tl_source_open(tl_context *ctx, const char *path, const tl_read_options *options,
                         tl_source *source);

/* On success there is at least one pixel, and the shape is filled in. */
tl_status tl_source_describe(tl_context *ctx, const tl_read_options *options, tl_source *source);

/* Fails unless the selection lies within the description. */
tl_status tl_source_read(tl_context *ctx, const tl_source *source, const tl_selection *selection);
