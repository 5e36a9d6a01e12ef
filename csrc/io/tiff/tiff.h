/* What the parts of the TIFF code share. */
#pragma once

#include <tiffio.h>

#include "io/reader.h"

/* libtiff takes a longer chain of directories for a loop. */
enum { TL_MOST_TIFF_PAGES = 1000000 };

typedef struct {
    TIFF *handle;
    char problem[256]; /* libtiff's latest error; nothing is printed */
    int system_error;  /* errno at that moment */
} tl_tiff;

/* `mode` is libtiff's. The arena closes the handle, and leaves the descriptor alone. */
tl_status tl_tiff_open(tl_context *ctx, int descriptor, const char *mode, tl_tiff **tiff);

/* How the pixels of one page are stored. */
typedef struct {
    uint32_t rows, cols;
    uint16_t bits, samples, sample_format, photometric;
} tl_tiff_page;

/* These are about the current page. */
tl_tiff_page tl_tiff_page_of(TIFF *handle);
uint16_t tl_tiff_compression(TIFF *handle);
tl_status tl_tiff_check_page(tl_context *ctx, TIFF *handle);
tl_status tl_tiff_read_page(tl_context *ctx, tl_tiff *tiff, bool keep_indices,
                            const tl_selection *selection, size_t index);

/* The samples as libtiff hands them over, or as they are after unpacking. */
tl_sample_type tl_tiff_sample_type(tl_tiff_page page);
