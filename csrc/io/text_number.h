/* Decimal numbers, correctly rounded and free of the C locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

static inline bool tl_is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Reads [sign] digits [mark digits] [e [sign] digits] from text that ends with a 0, and gives where
 * that stops; NULL if no number starts here, or if it is beyond float64. */
const char *tl_parse_number(const char *text, char mark, double *value);
