#include "io/text/rows.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/size.h"

typedef enum { EMPTY_LINE, HEADING, ROW } line_kind;

tl_status tl_rows_open(tl_context *ctx, const tl_file *file, const tl_text_layout *layout,
                       tl_rows *rows) {
    *rows = (tl_rows){.layout = layout, .first_number = NAN};
    return tl_lines_open(ctx, file, &rows->lines);
}

static size_t size_of(tl_line line) {
    return (size_t)(line.end - line.text);
}

/* A line with many numbers is a row, however damaged and in whatever notation: to pass over it as
 * a title would shift the picture without a word. */
static bool holds_a_row(const tl_text_layout *layout, tl_line line) {
    tl_tally tally = tl_tally_of(line, (tl_notation){.separator = layout->notation.separator});
    const bool as_wide = tally.cells == layout->cells, many = tally.numbers > 2;
    const bool most = tally.numbers > tally.words && 2 * tally.numbers >= layout->cols;
    if (tally.words == 0 || (most && (as_wide || many)) || (as_wide && many && !tally.trailing))
        return true;
    return tl_fitting_separator(line, (tl_notation){0}, &tally) && tally.words == 0 &&
           tally.numbers >= layout->cols;
}

static line_kind classify(tl_rows *rows) {
    const tl_text_layout *layout = rows->layout;
    const tl_line line = rows->line, heading = rows->heading;
    if (line.text + strspn(line.text, " \t,;|\"") == line.end)
        return EMPTY_LINE;
    if (tl_is_no_row(&rows->header, line, layout->skip_lines) ||
        (size_of(line) == size_of(heading) && !memcmp(line.text, heading.text, size_of(line))))
        return HEADING;
    tl_cells cells = tl_cells_of(line, layout->notation);
    tl_cell label = {.value = NAN};
    for (size_t i = 0; i < layout->margin; i++)
        tl_next_cell(&cells, &label);
    /* Among rows, one number in its place is proof enough, which keeps the walk fast. */
    const bool labelled = label.kind == TL_CELL_WORD && layout->margin_kind != TL_MARGIN_WORDS;
    double value;
    if ((labelled || rows->before == TL_BREAK_HEADING || !tl_next_numbers(&cells, &value, 1)) &&
        !holds_a_row(layout, line))
        return HEADING;
    if (rows->count == 0 && layout->margin_kind == TL_MARGIN_NUMBERS)
        rows->first_number = label.value;
    if ((labelled && layout->margin_kind == TL_MARGIN_LABELS) || label.value == rows->first_number)
        rows->before = TL_BREAK_HEADING;
    return ROW;
}

tl_status tl_rows_next(tl_context *ctx, tl_rows *rows) {
    rows->before = rows->count ? TL_BREAK_NONE : TL_BREAK_HEADING;
    rows->header.stamp = NAN;
    for (;;) {
        TL_TRY(tl_lines_next(ctx, &rows->lines, &rows->line));
        const tl_line line = rows->line;
        if (!line.text)
            return TL_OK;
        if (line.number == rows->layout->heading_line) {
            TL_SCRATCH(ctx, char, copy, size_of(line));
            rows->heading = (tl_line){.text = copy, .end = mempcpy(copy, line.text, size_of(line))};
        }
        const line_kind kind = classify(rows);
        if (kind == ROW)
            break;
        if (memchr(line.text, 0, size_of(line)))
            return TL_FAIL(ctx, "line %zu holds zero bytes: the file is damaged, or is not text",
                           line.number);
        tl_text_header_read(&rows->header, line);
        if (rows->before != TL_BREAK_HEADING)
            rows->before = kind == HEADING ? TL_BREAK_HEADING : TL_BREAK_EMPTY;
    }
    rows->count++;
    return TL_OK;
}

/* A fault in the first row may mean that it is none. */
static tl_status refuse(tl_context *ctx, const tl_rows *rows, size_t column, const char *expected,
                        const char *got) {
    char advice[64] = "";
    if (rows->count == 1)
        snprintf(advice, sizeof advice, "; if this line is a title, give skip_lines = %zu",
                 rows->line.number);
    return TL_FAIL(ctx, "line %zu, column %zu: expected %s, got %s%s", rows->line.number, column,
                   expected, got, advice);
}

static tl_status refuse_cell(tl_context *ctx, const tl_rows *rows, size_t column,
                             const char *expected, tl_cell cell) {
    char got[sizeof(tl_excerpt) + 2];
    snprintf(got, sizeof got, "\"%s\"", tl_excerpt_of(cell.text, cell.end).text);
    return refuse(ctx, rows, column, expected, got);
}

static tl_status refuse_width(tl_context *ctx, const tl_rows *rows) {
    const tl_text_layout *layout = rows->layout;
    const tl_tally tally = tl_tally_of(rows->line, layout->notation);
    const size_t end = tl_size_max(tally.cells - tally.trailing, layout->margin);
    char expected[64], got[24];
    snprintf(expected, sizeof expected, "%zu values as in the other rows", layout->cols);
    snprintf(got, sizeof got, "%zu", end - layout->margin);
    return refuse(ctx, rows, tl_size_min(end, layout->margin + layout->cols) + 1, expected, got);
}

static tl_status skip_margin(tl_context *ctx, const tl_rows *rows, tl_cells *cells) {
    const tl_text_layout *layout = rows->layout;
    for (size_t column = 1; column <= layout->margin; column++) {
        tl_cell cell;
        if (!tl_next_cell(cells, &cell))
            return refuse_width(ctx, rows);
        const bool numbered = column == layout->margin && layout->margin_kind == TL_MARGIN_NUMBERS;
        if (numbered && cell.kind != TL_CELL_NUMBER)
            return refuse_cell(ctx, rows, column, "the row's number", cell);
        if (!numbered && cell.kind == TL_CELL_NUMBER)
            return refuse_cell(ctx, rows, column, "no number, as in the first rows", cell);
    }
    return TL_OK;
}

static const char *expected_for(tl_cell cell, tl_notation notation) {
    const bool comma = notation.decimal == ',';
    if (!notation.decimal_sure && cell.end - cell.text > 4 && cell.end[-4] == (comma ? '.' : ','))
        return "the decimal mark of the first numbers (if thousands are grouped, give decimal)";
    return comma ? "a number like 12,5" : "a number like 12.5";
}

tl_status tl_rows_parse(tl_context *ctx, const tl_rows *rows, double *values) {
    const tl_text_layout *layout = rows->layout;
    tl_cells cells = tl_cells_of(rows->line, layout->notation);
    TL_TRY(skip_margin(ctx, rows, &cells));
    tl_cell cell;
    bool ends_empty = false;
    size_t count = tl_next_numbers(&cells, values, layout->cols);
    while (count < layout->cols) {
        if (!tl_next_cell(&cells, &cell))
            return refuse_width(ctx, rows);
        if (cell.kind == TL_CELL_WORD)
            return refuse_cell(ctx, rows, layout->margin + count + 1,
                               expected_for(cell, layout->notation), cell);
        values[count++] = cell.value;
        ends_empty = cell.kind == TL_CELL_EMPTY && count == layout->cols;
        count += tl_next_numbers(&cells, values + count, layout->cols - count);
    }
    for (; tl_next_cell(&cells, &cell); count++)
        if (cell.kind != TL_CELL_EMPTY)
            return refuse_width(ctx, rows);
    /* Where rows end with a separator, one that lacks a value must not pass for one with a gap. */
    return ends_empty && layout->margin + count < layout->cells ? refuse_width(ctx, rows) : TL_OK;
}
