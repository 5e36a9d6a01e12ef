/* Clinger (1990): if the digits and the power of ten are both exact, one operation rounds rightly.
 * Numbers of up to 19 digits get the same in long double, and strtod has the rest. */
#include "io/text_number.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    EXACT_DIGITS = 19, /* in 64 bits */
    EXACT_POWER = 22,  /* in a double */
    EXACT_LONG_POWER = 27,
    MOST_DIGITS = 800, /* no digit after the 768th decides the rounding of a double */
    LARGEST_EXPONENT = 100000000
};

static const double POWERS[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                               1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                               1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* Written without a decimal mark, the number means the same to strtod in every locale. */
static double by_library(const char *digits, const char *end, long exponent) {
    char plain[MOST_DIGITS + 24] = "0";
    size_t length = 1;
    for (; digits < end; digits++) {
        if (!tl_is_digit(*digits) || (length == 1 && *digits == '0'))
            continue;
        if (length < MOST_DIGITS)
            plain[length++] = *digits;
        else
            exponent++;
    }
    snprintf(plain + length, sizeof plain - length, "e%ld", exponent);
    return strtod(plain, NULL);
}

/* False where rounding twice could err: when the first result lies halfway between two doubles. */
static bool by_long_double(uint64_t digits, long exponent, double *value) {
    const long size = labs(exponent), rest = size > EXACT_POWER ? size - EXACT_POWER : 0;
    if (LDBL_MANT_DIG < 64 || size > EXACT_LONG_POWER)
        return false;
    const long double power = (long double)POWERS[size - rest] * POWERS[rest];
    const long double wide =
        exponent < 0 ? (long double)digits / power : (long double)digits * power;
    *value = (double)wide;
    const long double mirrored = wide + (wide - *value);
    return wide == *value || (double)mirrored != mirrored;
}

static inline const char *add_digits(const char *text, uint64_t *digits) {
    uint64_t sum = *digits;
    for (; tl_is_digit(*text); text++)
        sum = 10 * sum + (uint64_t)(*text - '0');
    *digits = sum;
    return text;
}

static inline const char *add_exponent(const char *text, long *exponent) {
    if (*text != 'e' && *text != 'E')
        return text;
    const char *next = text + 1 + (text[1] == '-' || text[1] == '+');
    if (!tl_is_digit(*next))
        return text;
    long size = 0;
    for (; tl_is_digit(*next); next++)
        size = size < LARGEST_EXPONENT ? 10 * size + (*next - '0') : size;
    *exponent += text[1] == '-' ? -size : size;
    return next;
}

const char *tl_parse_number(const char *text, char mark, double *value) {
    const char *first = text + (*text == '-' || *text == '+');
    uint64_t digits = 0;
    const char *last = add_digits(first, &digits);
    long count = last - first, exponent = 0;
    if (*last == mark) {
        const char *fraction = last + 1;
        last = add_digits(fraction, &digits);
        exponent = fraction - last;
        count -= exponent;
    }
    if (count == 0)
        return NULL;
    const char *end = add_exponent(last, &exponent);
    double size = 0;
    if (count <= EXACT_DIGITS && digits >> DBL_MANT_DIG == 0 && labs(exponent) <= EXACT_POWER) {
        const double whole = (double)(int64_t)digits;
        size = exponent < 0 ? whole / POWERS[-exponent] : whole * POWERS[exponent];
    } else if (count > EXACT_DIGITS || !by_long_double(digits, exponent, &size)) {
        size = by_library(first, last, exponent);
    }
    *value = *text == '-' ? -size : size;
    return isinf(size) ? NULL : end;
}
