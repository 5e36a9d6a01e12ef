/* The cells of one line of a table. */
#pragma once

#include "io/text/lines.h"

typedef struct {
    char separator;    /* ' ' stands for any run of blanks */
    char decimal;      /* 0 takes either mark */
    bool decimal_sure; /* it was stated, so the other mark can only group thousands */
} tl_notation;

typedef enum { TL_CELL_EMPTY, TL_CELL_NUMBER, TL_CELL_WORD } tl_cell_kind;

typedef struct {
    const char *text, *end; /* without blanks and quotes round it */
    tl_cell_kind kind;
    double value;      /* NAN unless it is a number; "NaN" and "N/A" count as numbers */
    char mark;         /* its decimal mark, or 0 */
    bool may_be_whole; /* like 1,234: the mark could as well group thousands */
    bool leading_zero; /* like 05 */
} tl_cell;

typedef struct {
    const char *next, *end; /* next is NULL after the last cell */
    tl_notation notation;
} tl_cells;

tl_cells tl_cells_of(tl_line line, tl_notation notation);

/* False after the last. */
bool tl_next_cell(tl_cells *cells, tl_cell *cell);

/* The fast way: takes cells for as long as they are bare numbers, up to `most`, and counts them. */
size_t tl_next_numbers(tl_cells *cells, double *values, size_t most);

typedef struct {
    size_t cells, numbers, words;
    size_t leading, trailing; /* empty cells at each end */
} tl_tally;

tl_tally tl_tally_of(tl_line line, tl_notation notation);

/* The separator that leaves the fewest words in a line, with the tally that it gives; 0 if numbers
 * outnumber words under none. What `given` states is taken as it is. */
char tl_fitting_separator(tl_line line, tl_notation given, tl_tally *tally);

/* The length of a lower-case prefix if the text starts with it in any case, and otherwise 0. */
size_t tl_starts_with(const char *text, const char *prefix);

/* The start of a text, fit for a message: tl_excerpt_of(text, end).text */
typedef struct {
    char text[44];
} tl_excerpt;
tl_excerpt tl_excerpt_of(const char *text, const char *end);
