/* What Lua code needs of signals: to finish a short step in spite of them, and to run a program. */
#include <lauxlib.h>

#include "base/interrupt.h"
#include "bind/call.h"
#include "bind/topic.h"

static int uninterrupted(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    TL_CALL(L, TL_NO_PROGRESS, tl_call_whole(&call, 1));
    return 0;
}

static int catch_endings(lua_State *L) {
    (void)L;
    tl_catch_endings();
    return 0;
}

static int ending_signal(lua_State *L) {
    if (tl_ending_signal() == 0)
        return 0;
    lua_pushinteger(L, tl_ending_signal());
    return 1;
}

TL_TOPIC(L) {
    static const luaL_Reg functions[] = {
        {"uninterrupted", uninterrupted},
        {"catch_endings", catch_endings},
        {"ending_signal", ending_signal},
        {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
}
