#include "io/text/decimal.h"

#include <math.h>
#include <string.h>

/* Only a sensor's counts are grouped, and those have 16 bits at most. With the separator that goes
 * with a decimal mark by custom, 21.345 is a room's temperature, and only counts of 14 bits or
 * none are thought of. */
static double most_counts(char separator, char mark) {
    if (mark == '.' && separator == ' ')
        return 0;
    return separator == (mark == '.' ? '\t' : ';') ? 16383 : 65535;
}

static bool may_group(const tl_rows *rows, const tl_decimal_doubt *doubt) {
    const char *unit = rows->header.unit;
    if (doubt->beside_whole || strcmp(unit, "counts") == 0)
        return true;
    const bool temperatures = *unit || rows->layout->margin_kind == TL_MARGIN_LABELS;
    return !temperatures &&
           doubt->largest <= most_counts(rows->layout->notation.separator, doubt->mark);
}

void tl_decimal_weigh(const tl_rows *rows, tl_decimal_doubt *doubt, tl_notation *notation) {
    const bool by_commas = notation->separator == ',';
    tl_cells cells = tl_cells_of(rows->line, *notation);
    tl_cell cell;
    for (size_t i = 0; i < rows->layout->margin; i++)
        tl_next_cell(&cells, &cell);
    const char *text = cells.next ? cells.next : "";
    if (!strchr(text, '.') && !strchr(text, by_commas ? '"' : ',')) {
        doubt->beside_whole |= strpbrk(text, "123456789") != NULL;
        return;
    }
    while (tl_next_cell(&cells, &cell)) {
        /* What groups thousands with points has a decimal comma, and parts no values with that. */
        if (cell.mark && (!cell.may_be_whole || (by_commas && cell.mark == '.'))) {
            notation->decimal = cell.mark;
            return;
        }
        doubt->beside_whole |= !cell.mark && fabs(cell.value) >= 100 && isfinite(cell.value);
        if (cell.mark && !doubt->mark)
            *doubt = (tl_decimal_doubt){cell.mark, rows->line.number, 0, 0, doubt->beside_whole};
        doubt->largest = fmax(doubt->largest, cell.mark ? 1000 * fabs(cell.value) : 0);
    }
    doubt->rows += doubt->mark != 0;
    if (doubt->mark && !may_group(rows, doubt))
        notation->decimal = doubt->mark;
}
