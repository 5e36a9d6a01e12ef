/* Files that hold a tensor for as long as Lua holds them. They have no name, so nobody else can
 * read them, and nothing is left of them however the process ends. */
#include <errno.h>
#include <fcntl.h>
#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bind/arguments.h"
#include "bind/call.h"
#include "bind/topic.h"
#include "io/writers.h"

#define SCRATCH_TYPE "tl.ScratchFile"

static int close_scratch(lua_State *L) {
    int *descriptor = luaL_checkudata(L, 1, SCRATCH_TYPE);
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
    return 0;
}

/* (folder, tensor) -> what keeps the file, and a path by which this process can open it */
static int scratch_npy(lua_State *L) {
    const char *folder = luaL_checkstring(L, 1);
    const tl_tensor t = tl_check_dense(L, 2, "the tensor", TL_FLOAT32, TL_ANY_RANK);
    const char *pattern = lua_pushfstring(L, "%s/thermolua-XXXXXX", folder);
    const size_t size = strlen(pattern) + 1;
    char *name = memcpy(lua_newuserdatauv(L, size, 0), pattern, size);
    int *descriptor = lua_newuserdatauv(L, sizeof *descriptor, 0);
    *descriptor = mkostemp(name, O_CLOEXEC);
    if (*descriptor < 0)
        tl_raise(L, "%s", strerror(errno));
    unlink(name);
    luaL_setmetatable(L, SCRATCH_TYPE);
    const char *path = lua_pushfstring(L, "/proc/self/fd/%d", *descriptor);
    TL_CALL(L, TL_NO_PROGRESS, tl_write_npy(ctx, path, &t));
    return 2;
}

TL_TOPIC(L) {
    luaL_newmetatable(L, SCRATCH_TYPE);
    lua_pushcfunction(L, close_scratch);
    lua_setfield(L, -2, "__gc");
    lua_pop(L, 1);
    luaL_setfuncs(L, (const luaL_Reg[]){{"scratch_npy", scratch_npy}, {NULL, NULL}}, 0);
}
