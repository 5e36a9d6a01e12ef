/* The form of a table in a text file. Where two forms fit, the error asks for an option. */
#pragma once

#include "io/text/sample.h"

typedef enum {
    TL_MARGIN_EMPTY,  /* nothing */
    TL_MARGIN_LABELS, /* words beside the first row of each frame, as FLIR Tools has "Frame 1" */
    TL_MARGIN_WORDS,  /* a name for each row */
    TL_MARGIN_NUMBERS /* the rows' numbers */
} tl_margin_kind;

/* A row is `margin` cells, `cols` values, and maybe some empty cells. */
typedef struct {
    tl_notation notation; /* its decimal mark may be left to io/text/decimal.h */
    size_t margin, cols;
    size_t cells; /* in a usual row, all told */
    tl_margin_kind margin_kind;
    size_t height;       /* the rows in a frame, if that is stated */
    size_t skip_lines;   /* at the top of the file */
    size_t heading_line; /* numbers that head a frame, being its column numbers or its size; or 0 */
} tl_text_layout;

tl_status tl_text_layout_find(tl_context *ctx, const tl_file *file, const tl_read_options *options,
                              tl_description *description, tl_text_layout *layout);
