/* Preloaded, it makes a process read its control groups from the folder that $GROUPS_ROOT names. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

FILE *fopen(const char *path, const char *mode) {
    FILE *(*real)(const char *, const char *) = dlsym(RTLD_NEXT, "fopen");
    char moved[4096];
    snprintf(moved, sizeof moved, "%s%s", getenv("GROUPS_ROOT"), path);
    return real(strstr(path, "cgroup") ? moved : path, mode);
}
