#include "draw/packing.h"

#include <float.h>
#include <lauxlib.h>

#include "bind/arguments.h"
#include "bind/call.h"
#include "bind/topic.h"

static int fill_fields(lua_State *L) {
    const tl_packed_image *packed = lua_touserdata(L, 1);
    tl_set_number(L, "low", packed->low);
    tl_set_number(L, "step", packed->step);
    lua_pushlstring(L, packed->text, packed->length);
    lua_setfield(L, 2, "text");
    return 0;
}

static tl_status pack(tl_context *ctx, tl_call *call, tl_matrix32 image, double step,
                      size_t most_bytes, int fields) {
    tl_packed_image packed;
    if (step == 0)
        TL_TRY(tl_packing_step(ctx, image, &step));
    TL_TRY(tl_pack_image(ctx, image, step, most_bytes, &packed));
    return tl_call_back(call, fill_fields, &packed, fields);
}

static int pack_image(lua_State *L) {
    const tl_matrix32 image = tl_check_matrix32(L, 1, "the image");
    const size_t most_bytes = tl_check_size(L, 2, "most_bytes", 0, 1 << 30);
    const double step = lua_isnoneornil(L, 3) ? 0 : tl_check_number(L, 3, "step", FLT_MIN, FLT_MAX);
    lua_newtable(L);
    const int fields = lua_gettop(L);
    TL_CALL(L, TL_NO_PROGRESS, pack(ctx, &call, image, step, most_bytes, fields));
    return 1;
}

TL_TOPIC(L) {
    static const luaL_Reg functions[] = {{"pack_image", pack_image}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
