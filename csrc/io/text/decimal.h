/* Settles the decimal mark from the rows as they pass, however late the first mark comes. Only
 * numbers like 1,234 leave it in doubt, since their mark may group thousands. */
#pragma once

#include "io/text/rows.h"

/* It starts as zeros. */
typedef struct {
    char mark;
    size_t line, rows; /* where the first such number is, and how many rows hold any */
    double largest;    /* of them, with the mark taken as grouping */
    bool beside_whole; /* there are whole numbers too, as 987 is beside 1,023 */
} tl_decimal_doubt;

/* Looks at the row in hand, and sets notation->decimal if that settles it. */
void tl_decimal_weigh(const tl_rows *rows, tl_decimal_doubt *doubt, tl_notation *notation);
