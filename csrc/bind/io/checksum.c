#include "io/checksum.h"

#include <lauxlib.h>

#include "base/parallel.h"
#include "base/size.h"
#include "bind/call.h"
#include "bind/storage.h"
#include "bind/topic.h"

static int text_checksum(lua_State *L) {
    size_t length = 0;
    const char *text = luaL_checklstring(L, 1, &length);
    tl_checksum checksum;
    TL_CALL(L, TL_NO_PROGRESS, tl_checksum_bytes(ctx, text, length, &checksum));
    lua_pushstring(L, checksum.text);
    return 1;
}

static tl_status checksum_naming_file(tl_context *ctx, const char *path, tl_checksum *checksum) {
    const tl_status status = tl_checksum_file(ctx, path, checksum);
    if (status != TL_FAILED)
        return status;
    const tl_context failed = *ctx;
    return TL_FAIL(ctx, "%s: %s", path, failed.message);
}

static int file_checksum(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    tl_checksum checksum;
    TL_CALL(L, TL_NO_PROGRESS, checksum_naming_file(ctx, path, &checksum));
    lua_pushstring(L, checksum.text);
    return 1;
}

typedef struct {
    size_t count;
    const char **paths;
    tl_checksum *sums;
} file_list;

static tl_status sum_files(tl_context *ctx, void *job) {
    const file_list *files = job;
    for (size_t i = 0; i < files->count; i++) {
        const tl_block *mark = tl_mark(ctx);
        TL_TRY(checksum_naming_file(ctx, files->paths[i], &files->sums[i]));
        tl_release(ctx, mark);
    }
    return TL_OK;
}

enum { PATHS = 1, WORK };

static int call_work(lua_State *L) {
    lua_call(L, 0, 0);
    return 0;
}

static tl_status do_work(tl_context *ctx, void *call) {
    (void)ctx;
    return tl_call_back(call, call_work, NULL, WORK);
}

/* (paths, work) -> their checksums, which are taken while the function runs */
static int checksums_beside(lua_State *L) {
    luaL_checktype(L, PATHS, LUA_TTABLE);
    lua_settop(L, WORK);
    file_list files = {.count = lua_rawlen(L, PATHS)};
    files.paths = tl_push_storage(L, tl_size_mul(files.count, sizeof *files.paths));
    files.sums = tl_push_storage(L, tl_size_mul(files.count, sizeof *files.sums));
    lua_newtable(L); /* It keeps the paths from the function, and then takes the checksums. */
    for (size_t i = 0; i < files.count; i++) {
        lua_rawgeti(L, PATHS, (lua_Integer)i + 1);
        files.paths[i] = luaL_checkstring(L, -1);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    TL_CALL(L, TL_NO_PROGRESS,
            tl_beside(ctx, (tl_work){do_work, &call}, (tl_work){sum_files, &files}));
    for (size_t i = 0; i < files.count; i++) {
        lua_pushstring(L, files.sums[i].text);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

TL_TOPIC(L) {
    static const luaL_Reg functions[] = {
        {"text_checksum", text_checksum},
        {"file_checksum", file_checksum},
        {"checksums_beside", checksums_beside},
        {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
}
