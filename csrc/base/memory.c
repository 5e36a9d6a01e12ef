#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/context.h"
#include "base/size.h"

enum { HUGE_PAGE = 2 << 20 };

/* The number after `key` at the start of a line of the file; SIZE_MAX if there is none. */
static size_t read_figure(const char *path, const char *key) {
    size_t figure = SIZE_MAX;
    FILE *file = fopen(path, "re");
    if (!file)
        return figure;
    char line[128];
    while (figure == SIZE_MAX && fgets(line, sizeof line, file)) {
        if (strncmp(line, key, strlen(key)) != 0)
            continue;
        char *end;
        const size_t value = strtoull(line + strlen(key), &end, 10);
        if (end != line + strlen(key))
            figure = value;
    }
    fclose(file);
    return figure;
}

size_t tl_memory_available(void) {
    size_t bytes = tl_size_mul(read_figure("/proc/meminfo", "MemAvailable:"), 1024);
    const size_t limit = read_figure("/sys/fs/cgroup/memory.max", "");
    if (limit != SIZE_MAX) {
        const size_t used = read_figure("/sys/fs/cgroup/memory.stat", "anon ");
        bytes = tl_size_min(bytes, used < limit ? limit - used : limit);
    }
    return tl_size_min(bytes, SIZE_MAX / 4);
}

void tl_memory_explain(char *message, size_t message_size, size_t bytes) {
    snprintf(message, message_size, "not enough memory: this needs %s%zu MB, and %zu MB are free",
             bytes == SIZE_MAX ? "over " : "", tl_size_blocks(bytes, 1000000),
             tl_memory_available() / 1000000);
}

static char *align(char *pointer, size_t alignment) {
    return pointer + (alignment - (uintptr_t)pointer % alignment) % alignment;
}

void *tl_memory_adopt(void *block, size_t bytes) {
    char *data = align(block, TL_ALIGNMENT);
#ifdef MADV_HUGEPAGE
    if (bytes >= (size_t)2 * HUGE_PAGE) {
        char *first = align(data, HUGE_PAGE);
        madvise(first, (size_t)(data + bytes - first) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    }
#endif
    return data;
}
