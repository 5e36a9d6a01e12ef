/* Values in the text that some binary files have for a header. A key includes what stands round it,
 * as in "\nWidth=". */
#pragma once

#include "io/file.h"

/* The file's first 64 KiB as a string in the arena, which ends at any zero byte. */
tl_status tl_header_text(tl_context *ctx, const tl_file *file, const char **text);

/* What follows the key; NULL if it is not there. */
const char *tl_text_after(const char *text, const char *key);

/* 0 if the key is not there. */
size_t tl_count_after(const char *text, const char *key);

/* The number at the start of the text, with a decimal point whatever the locale; NAN if there is
 * none, or the text is NULL. */
double tl_leading_number(const char *text);
