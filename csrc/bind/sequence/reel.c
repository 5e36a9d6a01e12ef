#include "bind/sequence/reel.h"

#include <lauxlib.h>

#include "base/size.h"
#include "bind/arguments.h"
#include "bind/call.h"
#include "bind/storage.h"

/* The table that takes the argument's place. */
enum { FILL = 1, BATCH, SLOTS };

typedef struct {
    const tl_reel *reel;
    tl_frame_list frames;
} request;

static int call_fill(lua_State *L) {
    const request *wanted = lua_touserdata(L, 1);
    const tl_reel *reel = wanted->reel;
    lua_rawgeti(L, 2, FILL);
    lua_newtable(L);
    for (size_t k = 0; k < wanted->frames.count; k++) {
        lua_pushinteger(L, (lua_Integer)tl_listed(wanted->frames, k) + 1);
        lua_rawseti(L, -2, (lua_Integer)k + 1);
    }
    lua_rawgeti(L, 2, BATCH);
    const tl_shape shape = TL_SHAPE(wanted->frames.count, reel->rows, reel->cols);
    tl_push_view(L, -1, tl_tensor_dense(reel->data, TL_FLOAT32, shape));
    lua_remove(L, -2);
    lua_call(L, 2, 0);
    return 0;
}

static tl_status fill(tl_context *ctx, const tl_reel *reel, tl_frame_list frames) {
    return tl_call_back(ctx->listener, call_fill, &(request){reel, frames}, reel->owner);
}

tl_reel tl_check_reel(lua_State *L, int index, const char *name) {
    if (!lua_istable(L, index))
        return tl_reel_of(tl_check_stack(L, index, name));
    index = lua_absindex(L, index);
    tl_reel reel = {.frames = tl_field_size(L, index, "count", 1, UINT32_MAX),
                    .rows = tl_field_size(L, index, "rows", 1, SIZE_MAX),
                    .cols = tl_field_size(L, index, "cols", 1, SIZE_MAX),
                    .fill = fill,
                    .owner = index};
    reel.batch = tl_size_min(
        tl_size_max(tl_field_size(L, index, "batch", 1, SIZE_MAX), TL_LEAST_BATCH), reel.frames);
    lua_createtable(L, SLOTS, 0);
    lua_getfield(L, index, "fill");
    lua_rawseti(L, -2, FILL);
    reel.data = tl_push_unfilled(L, TL_FLOAT32, TL_SHAPE(reel.batch, reel.rows, reel.cols)).data;
    lua_rawseti(L, -2, BATCH);
    reel.slots = tl_push_storage(L, tl_size_mul(reel.frames, sizeof *reel.slots));
    lua_rawseti(L, -2, SLOTS);
    lua_replace(L, index);
    return reel;
}

tl_frame_list tl_check_frame_list(lua_State *L, int index, const tl_reel *reel) {
    luaL_checktype(L, index, LUA_TTABLE);
    const size_t count = lua_rawlen(L, index);
    size_t *frames = tl_push_storage(L, tl_size_mul(count, sizeof *frames));
    for (size_t k = 0; k < count; k++) {
        lua_rawgeti(L, index, (lua_Integer)k + 1);
        frames[k] = tl_check_size(L, -1, "a frame number", 1, reel->frames) - 1;
        lua_pop(L, 1);
    }
    lua_replace(L, index);
    return (tl_frame_list){frames, count};
}

const float *tl_check_reel_image(lua_State *L, int index, const char *name, const tl_reel *reel) {
    return tl_check_overlay(L, index, name, (tl_stack){.rows = reel->rows, .cols = reel->cols});
}
