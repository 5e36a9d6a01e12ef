/* What each vendor's lines of words say: "key = value", "key: value" or two cells. */
#pragma once

#include "io/text/lines.h"

/* It starts as zeros, which stand for what is not stated. */
typedef struct {
    bool in_settings; /* within a section of InfraTec's that is not [Data] */
    char decimal;
    char unit[32];
    size_t width, height;
    size_t axes_line; /* the row of column numbers that starts with "y/x" */
    double stamp;     /* seconds, of the frame that follows; set it to NAN before each */
} tl_text_header;

/* Whether a line is outside the table whatever it holds: skipped, a setting or a comment. */
bool tl_is_no_row(const tl_text_header *header, tl_line line, size_t skip_lines);

void tl_text_header_read(tl_text_header *header, tl_line line);
