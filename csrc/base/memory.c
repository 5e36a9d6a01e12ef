#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "base/context.h"
#include "base/size.h"

enum { HUGE_PAGE = 2 << 20 };

enum { LINE = 512 };

/* What follows `key` in the first line of the file that holds it; "" if none does. The key must
 * start the line or follow a colon or a comma, as a controller's name in /proc/self/cgroup does. */
static const char *read_after(const char *path, const char *key, char line[LINE]) {
    const char *rest = "";
    FILE *file = fopen(path, "re");
    if (!file)
        return rest;
    while (!*rest && fgets(line, LINE, file)) {
        const char *found = strstr(line, key);
        if (found && (found == line || strchr(":,", found[-1])))
            rest = found + strlen(key);
    }
    fclose(file);
    return rest;
}

/* Reads a number from a system file; SIZE_MAX if there is none. */
static size_t read_figure(const char *folder, const char *name, const char *key) {
    char path[2 * LINE], line[LINE], *end;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    const char *text = read_after(path, key, line);
    const size_t figure = strtoull(text, &end, 10);
    return end == text ? SIZE_MAX : figure;
}

/* Where a version of Linux's control groups keeps a group's memory limit, and what it has in use.
 * Cached files are left out of that, since the system drops them to make room. */
typedef struct {
    const char *top;        /* the folder of the root group */
    const char *membership; /* comes before the group's path in /proc/self/cgroup */
    const char *limit_file, *used_key;
} group_layout;

static const group_layout GROUP_LAYOUTS[] = {
    {"/sys/fs/cgroup/memory", "memory:", "memory.limit_in_bytes", "total_rss "},
    {"/sys/fs/cgroup", "0::", "memory.max", "anon "},
};

/* The bytes left under the limits of the process's control group and its ancestors, which is how
 * containers, Slurm and systemd limit memory. */
static size_t left_in_control_groups(const group_layout *layout) {
    char line[LINE], folder[LINE];
    const char *group = read_after("/proc/self/cgroup", layout->membership, line);
    snprintf(folder, sizeof folder, "%s%.*s", layout->top, (int)strcspn(group, "\n"), group);
    size_t left = SIZE_MAX;
    for (; strlen(folder) >= strlen(layout->top); *strrchr(folder, '/') = '\0') {
        const size_t limit = read_figure(folder, layout->limit_file, "");
        const size_t used = read_figure(folder, "memory.stat", layout->used_key);
        if (limit != SIZE_MAX)
            left = tl_size_min(left, limit - tl_size_min(used == SIZE_MAX ? 0 : used, limit));
    }
    return left;
}

static size_t left_under_limit(int resource, const char *used_key) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return SIZE_MAX;
    const size_t used_kib = read_figure("/proc/self", "status", used_key);
    return limit.rlim_cur - tl_size_min(used_kib == SIZE_MAX ? 0 : used_kib * 1024, limit.rlim_cur);
}

size_t tl_address_space_left(void) {
    return tl_size_min(left_under_limit(RLIMIT_AS, "VmSize:"),
                       left_under_limit(RLIMIT_DATA, "VmData:"));
}

size_t tl_memory_available(void) {
    size_t left = tl_size_mul(read_figure("/proc", "meminfo", "MemAvailable:"), 1024);
    for (size_t i = 0; i < sizeof GROUP_LAYOUTS / sizeof *GROUP_LAYOUTS; i++)
        left = tl_size_min(left, left_in_control_groups(&GROUP_LAYOUTS[i]));
    return tl_size_min(tl_size_min(left, tl_address_space_left()), SIZE_MAX / 4);
}

void tl_memory_explain(char *message, size_t message_size, size_t bytes) {
    snprintf(message, message_size, "not enough memory: this needs %s%zu MB, and %zu MB are free%s",
             bytes == SIZE_MAX ? "over " : "", tl_size_blocks(bytes, 1000000),
             tl_memory_available() / 1000000,
             tl_address_space_left() < bytes ? " under the limit that ulimit sets" : "");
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
