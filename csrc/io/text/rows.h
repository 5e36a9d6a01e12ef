/* Walks over the rows of a table, past titles, empty lines and footers. */
#pragma once

#include "io/text/layout.h"

/* What stands between a row and the one before it. */
typedef enum {
    TL_BREAK_NONE,
    TL_BREAK_EMPTY,  /* empty lines, which may or may not end a frame */
    TL_BREAK_HEADING /* words or numbering, which do; the first row has this too */
} tl_break;

typedef struct {
    const tl_text_layout *layout;
    tl_lines lines;
    tl_text_header header; /* from the lines of words so far */
    tl_line line;          /* the row in hand; its text is NULL after the last */
    tl_break before;
    tl_line heading;     /* a copy of the layout's heading_line */
    double first_number; /* of a row, where rows are numbered */
    size_t count;        /* of the rows so far */
} tl_rows;

tl_status tl_rows_open(tl_context *ctx, const tl_file *file, const tl_text_layout *layout,
                       tl_rows *rows);

/* Looks no further into a row than it must, so the row may yet prove faulty. */
tl_status tl_rows_next(tl_context *ctx, tl_rows *rows);

/* The values of the row in hand, or an error with its line and column. values: [layout->cols]. */
tl_status tl_rows_parse(tl_context *ctx, const tl_rows *rows, double *values);
