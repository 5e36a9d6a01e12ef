#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/size.h"

enum { BYTES_BETWEEN_POLLS = 16 << 20 };

static void close_descriptor(void *descriptor) {
    if (*(int *)descriptor >= 0)
        close(*(int *)descriptor);
}

static tl_status open_deferred(tl_context *ctx, const char *path, int flags, int *descriptor) {
    TL_SCRATCH(ctx, int, owned, 1);
    *descriptor = *owned = open(path, flags | O_CLOEXEC, 0666);
    if (*owned < 0)
        return TL_FAIL(ctx, "%s", strerror(errno));
    return tl_defer(ctx, close_descriptor, owned);
}

tl_status tl_file_open(tl_context *ctx, const char *path, const tl_file **file) {
    TL_SCRATCH(ctx, tl_file, opened, 1);
    *opened = (tl_file){.path = path};
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    TL_TRY(open_deferred(ctx, path, O_RDONLY | O_NONBLOCK, &opened->descriptor));
    struct stat status;
    if (fstat(opened->descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return TL_FAIL(ctx, "expected a file, got a folder, a pipe or a device");
    if (status.st_size == 0)
        return TL_FAIL(ctx, "the file is empty");
    opened->size = (size_t)status.st_size;
    *file = opened;
    return tl_file_read(ctx, opened, 0, tl_size_min(opened->size, TL_HEAD_SIZE), opened->head);
}

tl_file tl_file_of_bytes(const unsigned char *bytes, size_t size) {
    tl_file file = {.path = "", .descriptor = -1, .bytes = bytes, .size = size};
    memcpy(file.head, bytes, tl_size_min(size, TL_HEAD_SIZE));
    return file;
}

bool tl_file_ends_in(const tl_file *file, const char *ending) {
    const char *own = strrchr(file->path, '.');
    return own && strcasecmp(own, ending) == 0;
}

tl_status tl_file_read(tl_context *ctx, const tl_file *file, size_t offset, size_t count,
                       void *bytes) {
    if (tl_size_add(offset, count) > file->size)
        return TL_FAIL(ctx, "the file is cut short: it has %zu bytes, and %zu are needed",
                       file->size, tl_size_add(offset, count));
    if (file->bytes) {
        memcpy(bytes, file->bytes + offset, count);
        return tl_poll(ctx);
    }
    for (size_t done = 0; done < count;) {
        TL_TRY(tl_poll(ctx));
        const ssize_t got =
            pread(file->descriptor, (char *)bytes + done,
                  tl_size_min(count - done, BYTES_BETWEEN_POLLS), (off_t)(offset + done));
        if (got <= 0)
            return TL_FAIL(ctx, "%s", got < 0 ? strerror(errno) : "the file shrank while in use");
        done += (size_t)got;
    }
    return TL_OK;
}

float tl_unpack_float(const unsigned char *bytes, bool big_endian) {
    const uint32_t bits = (uint32_t)tl_unpack(bytes, sizeof bits, big_endian);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

tl_status tl_file_create(tl_context *ctx, const char *path, int *descriptor) {
    return open_deferred(ctx, path, O_RDWR | O_CREAT | O_TRUNC | O_NONBLOCK, descriptor);
}

tl_status tl_file_write(tl_context *ctx, int descriptor, const void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        TL_TRY(tl_poll(ctx));
        const ssize_t put = write(descriptor, (const char *)bytes + done,
                                  tl_size_min(count - done, BYTES_BETWEEN_POLLS));
        if (put < 0)
            return TL_FAIL(ctx, "%s", strerror(errno));
        done += (size_t)put;
    }
    return TL_OK;
}
