/* SHA-256, through Nettle, written as sha256sum writes it. */
#pragma once

#include "base/context.h"

typedef struct {
    char text[64 + 1];
} tl_checksum;

tl_status tl_checksum_bytes(tl_context *ctx, const void *bytes, size_t count, tl_checksum *out);

/* Of a regular file that is not empty. Messages give the cause alone. */
tl_status tl_checksum_file(tl_context *ctx, const char *path, tl_checksum *out);
