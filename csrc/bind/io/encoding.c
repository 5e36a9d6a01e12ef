/* Strings from one encoding to another. */
#include <iconv.h>
#include <lauxlib.h>
#include <nettle/base64.h>
#include <stdint.h>

#include "bind/call.h"
#include "bind/storage.h"
#include "bind/topic.h"

static int to_utf8(lua_State *L) {
    enum { MOST_GROWTH = 4 };
    size_t left = 0;
    char *from = (char *)luaL_checklstring(L, 1, &left);
    const char *encoding = luaL_checkstring(L, 2);
    size_t room = MOST_GROWTH * (left + 1);
    char *text = tl_push_storage(L, room), *to = text;
    iconv_t decoder = iconv_open("UTF-8", encoding);
    if ((intptr_t)decoder == -1)
        return 0;
    iconv(decoder, &from, &left, &to, &room);
    iconv_close(decoder);
    if (left > 0)
        return 0;
    lua_pushlstring(L, text, (size_t)(to - text));
    return 1;
}

static int base64(lua_State *L) {
    size_t count = 0;
    const uint8_t *bytes = (const uint8_t *)luaL_checklstring(L, 1, &count);
    luaL_Buffer text;
    base64_encode_raw(luaL_buffinitsize(L, &text, BASE64_ENCODE_RAW_LENGTH(count)), count, bytes);
    luaL_pushresultsize(&text, BASE64_ENCODE_RAW_LENGTH(count));
    return 1;
}

TL_TOPIC(L) {
    static const luaL_Reg functions[] = {{"to_utf8", to_utf8}, {"base64", base64}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
