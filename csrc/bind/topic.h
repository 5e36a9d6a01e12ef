/* How a file of bindings joins the module. It ends with
 *
 *     TL_TOPIC(L) { luaL_setfuncs(L, functions, 0); }
 *
 * whose body runs when the module is opened, with the module's table on top of the stack. */
#pragma once

#include <lua.h>

typedef struct tl_topic {
    void (*open)(lua_State *L);
    const struct tl_topic *next;
} tl_topic;

void tl_add_topic(tl_topic *topic);

#define TL_TOPIC(state)                                                                            \
    static void open_topic(lua_State *(state));                                                    \
    __attribute__((constructor)) static void add_topic(void) {                                     \
        static tl_topic topic = {.open = open_topic};                                              \
        tl_add_topic(&topic);                                                                      \
    }                                                                                              \
    static void open_topic(lua_State *(state))
