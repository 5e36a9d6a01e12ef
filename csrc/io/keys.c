#include "io/keys.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/size.h"

tl_status tl_header_text(tl_context *ctx, const tl_file *file, const char **text) {
    const size_t size = tl_size_min(file->size, 64 << 10);
    TL_SCRATCH(ctx, char, bytes, size + 1);
    bytes[size] = '\0';
    *text = bytes;
    return tl_file_read(ctx, file, 0, size, bytes);
}

const char *tl_text_after(const char *text, const char *key) {
    const char *at = strstr(text, key);
    return at ? at + strlen(key) : NULL;
}

size_t tl_count_after(const char *text, const char *key) {
    const char *digits = tl_text_after(text, key);
    return digits ? strtoull(digits, NULL, 10) : 0;
}

double tl_leading_number(const char *text) {
    const locale_t plain = text ? newlocale(LC_ALL_MASK, "C", NULL) : NULL;
    if (!plain)
        return NAN;
    char *end;
    const double number = strtod_l(text, &end, plain);
    freelocale(plain);
    return end > text ? number : NAN;
}
