/* Reads and writes the bytes of files. Error messages do not name the path; the caller adds it. */
#pragma once

#include <stdint.h>

#include "base/context.h"

enum { TL_HEAD_SIZE = 512 };

typedef struct {
    const char *path;
    int descriptor;
    const unsigned char *bytes; /* in place of the descriptor, for a file within another */
    size_t size;
    unsigned char head[TL_HEAD_SIZE]; /* the first bytes; zeros past the end of a shorter file */
} tl_file;

/* Opens a regular file that is not empty. The file lives in the arena, which closes it. */
tl_status tl_file_open(tl_context *ctx, const char *path, const tl_file **file);

/* A file whose bytes are in memory. */
tl_file tl_file_of_bytes(const unsigned char *bytes, size_t size);

/* Whether the file's name has this ending, in upper or lower case. */
bool tl_file_ends_in(const tl_file *file, const char *ending);

/* Reads exactly `count` bytes from `offset`, or fails. It checks for Ctrl-C, and threads may share
 * the file. */
tl_status tl_file_read(tl_context *ctx, const tl_file *file, size_t offset, size_t count,
                       void *bytes);

/* An unsigned integer of 1 to 8 bytes, at any alignment. */
static inline uint64_t tl_unpack(const unsigned char *bytes, size_t size, bool big_endian) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[big_endian ? i : size - 1 - i];
    return value;
}

float tl_unpack_float(const unsigned char *bytes, bool big_endian);

#define TL_HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* Opens a file for writing from its start. The arena closes the descriptor. */
tl_status tl_file_create(tl_context *ctx, const char *path, int *descriptor);

/* Writes all the bytes, unbuffered, so that a full disk is noticed here. It checks for Ctrl-C. */
tl_status tl_file_write(tl_context *ctx, int descriptor, const void *bytes, size_t count);
