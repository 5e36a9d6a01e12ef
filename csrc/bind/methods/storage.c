/* What the methods ask about memory, to keep a recording from being held three times over. */
#include <float.h>
#include <lauxlib.h>
#include <stdint.h>

#include "bind/arguments.h"
#include "bind/storage.h"
#include "bind/topic.h"

static int share_storage(lua_State *L) {
    tl_check_tensor(L, 1, "a");
    tl_check_tensor(L, 2, "b");
    lua_getiuservalue(L, 1, 1);
    lua_getiuservalue(L, 2, 1);
    lua_pushboolean(L, lua_rawequal(L, -1, -2));
    return 1;
}

static int require_memory(lua_State *L) {
    const double bytes = tl_check_number(L, 1, "the bytes", 0, DBL_MAX);
    tl_require_memory(L, bytes < (double)SIZE_MAX ? (size_t)bytes : SIZE_MAX);
    return 0;
}

TL_TOPIC(L) {
    static const luaL_Reg functions[] = {
        {"share_storage", share_storage}, {"require_memory", require_memory}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
