/* What a folder of results needs: a lock, and a way to tell one recording from another. */
#include <errno.h>
#include <fcntl.h>
#include <lauxlib.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#include "bind/arguments.h"
#include "bind/call.h"
#include "bind/topic.h"
#include "io/checksum.h"

enum { RETRY_NANOSECONDS = 5000000 };

/* Where the folder cannot be locked at all, as on some network file systems, this does not wait. */
static tl_status wait_for_lock(tl_context *ctx, int folder) {
    while (flock(folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        TL_TRY(tl_poll(ctx));
        nanosleep(&(struct timespec){.tv_nsec = RETRY_NANOSECONDS}, NULL);
    }
    return TL_OK;
}

static tl_status call_locked(tl_call *call, const char *path, int function) {
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    tl_status status = wait_for_lock(&call->context, folder);
    if (status == TL_OK)
        status = tl_call_whole(call, function);
    if (folder >= 0)
        close(folder);
    return status;
}

static int with_folder_locked(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    luaL_checktype(L, 2, LUA_TFUNCTION);
    TL_CALL(L, TL_NO_PROGRESS, call_locked(&call, path, 2));
    return 0;
}

static int image_checksum(lua_State *L) {
    const tl_matrix32 image = tl_check_matrix32(L, 1, "the image");
    tl_checksum checksum;
    TL_CALL(L, TL_NO_PROGRESS,
            tl_checksum_bytes(ctx, image.data, image.rows * image.cols * sizeof(float), &checksum));
    lua_pushstring(L, checksum.text);
    return 1;
}

TL_TOPIC(L) {
    static const luaL_Reg functions[] = {
        {"with_folder_locked", with_folder_locked},
        {"image_checksum", image_checksum},
        {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
}
