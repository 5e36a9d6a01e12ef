/* Running Lua code in a child process with limits. A hook cannot do as much: it never fires inside
 * a function of the standard library, and one call of string.find can take years. */
#include <lauxlib.h>
#include <stdint.h>

#include "bind/arguments.h"
#include "bind/call.h"
#include "bind/topic.h"
#include "io/isolation.h"

enum { FUNCTION = 1 }; /* its place on the stack */

typedef struct {
    size_t length;
    bool raised;
    char *text; /* means nothing to the other process */
} answer;

static tl_status answer_in_child(tl_context *ctx, const tl_channel *channel, const void *job) {
    lua_State *L = ((const tl_call *)job)->L;
    /* A finalizer would act on the parent's files. The collection that Lua makes when memory runs
     * out still happens, and calls none. */
    lua_gc(L, LUA_GCSTOP);
    lua_pushvalue(L, FUNCTION);
    answer said = {.raised = lua_pcall(L, 0, 1, 0) != LUA_OK};
    const char *text = lua_type(L, -1) == LUA_TSTRING ? lua_tolstring(L, -1, &said.length) : "";
    TL_TRY(tl_channel_send(ctx, channel, &said, sizeof said));
    return tl_channel_send(ctx, channel, text, said.length);
}

static int keep_answer(lua_State *L) {
    const answer *said = lua_touserdata(L, 1);
    lua_pushlstring(L, said->text, said->length);
    lua_setfield(L, 2, said->raised ? "problem" : "text");
    return 0;
}

static tl_status ask_child(tl_call *call, size_t seconds, size_t bytes, int outcome) {
    tl_context *ctx = &call->context;
    const tl_channel *channel = NULL;
    answer said;
    TL_TRY(tl_isolate(ctx, answer_in_child, call, seconds, bytes, &channel));
    if (tl_channel_receive(ctx, channel, &said, sizeof said) != TL_OK)
        return tl_poll(ctx); /* The child has used up its time. */
    TL_SCRATCH(ctx, char, text, said.length);
    said.text = text;
    TL_TRY(tl_channel_receive(ctx, channel, text, said.length));
    return tl_call_back(call, keep_answer, &said, outcome);
}

static int confined(lua_State *L) {
    luaL_checktype(L, FUNCTION, LUA_TFUNCTION);
    const size_t seconds = tl_check_size(L, 2, "the seconds", 1, INT32_MAX);
    const size_t bytes = tl_check_size(L, 3, "the bytes", 1, INT32_MAX);
    lua_newtable(L);
    TL_CALL(L, TL_NO_PROGRESS, ask_child(&call, seconds, bytes, lua_gettop(L)));
    return 1;
}

TL_TOPIC(L) {
    static const luaL_Reg functions[] = {{"confined", confined}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
