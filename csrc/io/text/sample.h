/* The start of a file's first rows of numbers, which a layout has to fit. */
#pragma once

#include "io/reader.h"
#include "io/text/cells.h"
#include "io/text/dialects.h"

enum { TL_SAMPLE_ROWS = 12, TL_SAMPLE_CELLS = 24 };

/* Cells along a row or down a column. Their texts are gone. */
typedef struct {
    tl_cell cell[TL_SAMPLE_CELLS];
    size_t count;
} tl_run;

typedef struct {
    size_t line;
    char separator;
    tl_tally tally;
    tl_run start;
} tl_sample_row;

typedef struct {
    tl_text_header header; /* what came before the rows */
    tl_sample_row pair;    /* a first line of two whole numbers, set aside; its `line` may be 0 */
    size_t count;          /* at least 1 */
    size_t cells;          /* in most of them; the first may have one more or fewer */
    tl_sample_row row[TL_SAMPLE_ROWS];
} tl_text_sample;

/* The rows have one separator, and nearly one width. Fails if there are none. */
tl_status tl_text_sample_take(tl_context *ctx, const tl_file *file, const tl_read_options *options,
                              tl_text_sample *sample);
