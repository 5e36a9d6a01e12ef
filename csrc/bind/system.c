/* Calls to the operating system that Lua's own library lacks. */
#include <errno.h>
#include <fcntl.h>
#include <lauxlib.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/simd.h"
#include "bind/arguments.h"
#include "bind/topic.h"
#include "linalg/blas.h"

static int threads(lua_State *L) {
    if (!lua_isnoneornil(L, 1))
        tl_set_thread_count(
            tl_blas_make_room(tl_check_size(L, 1, "the thread count", 1, TL_MAX_THREADS)));
    lua_pushinteger(L, (lua_Integer)tl_thread_count());
    return 1;
}

static int simd(lua_State *L) {
    lua_pushstring(L, tl_simd_name());
    return 1;
}

static int free_memory(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)tl_memory_available());
    return 1;
}

static int wall_clock(lua_State *L) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    lua_pushnumber(L, (double)now.tv_sec + 1e-9 * (double)now.tv_nsec);
    return 1;
}

static int terminal_size(lua_State *L) {
    const luaL_Stream *stream = luaL_testudata(L, 1, LUA_FILEHANDLE);
    struct winsize size;
    if (!stream || !stream->closef || ioctl(fileno(stream->f), TIOCGWINSZ, &size) != 0)
        return 0;
    /* A terminal that nobody has sized reports zeros. */
    lua_pushinteger(L, size.ws_col ? size.ws_col : 80);
    lua_pushinteger(L, size.ws_row ? size.ws_row : 24);
    return 2;
}

static int create_file(lua_State *L) {
    const int file = open(luaL_checkstring(L, 1), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return luaL_fileresult(L, file >= 0 && close(file) == 0, NULL);
}

static int sync_file(lua_State *L) {
    const int file = open(luaL_checkstring(L, 1), O_RDONLY | O_CLOEXEC);
    const bool synced = file >= 0 && fsync(file) == 0;
    const int cause = errno;
    if (file >= 0)
        close(file);
    errno = cause;
    return luaL_fileresult(L, synced, NULL);
}

TL_TOPIC(L) {
    static const luaL_Reg functions[] = {
        {"threads", threads},
        {"simd", simd},
        {"free_memory", free_memory},
        {"clock", wall_clock},
        {"terminal_size", terminal_size},
        {"create_file", create_file},
        {"sync_file", sync_file},
        {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
}
