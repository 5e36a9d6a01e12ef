#include "draw/packing.h"

#include <float.h>
#include <lauxlib.h>

#include "base/parallel.h"
#include "base/size.h"
#include "bind/arguments.h"
#include "bind/call.h"
#include "bind/topic.h"

enum { MOST_AT_ONCE = 8 };

/* One round: an image for each packer, from the first on. */
typedef struct {
    const tl_context *ctx;
    tl_stack images;
    double step;
    size_t most_bytes, first, count;
    tl_packer *packers[MOST_AT_ONCE];
    tl_packed_image packed[MOST_AT_ONCE];
} packing_job;

static void pack_one(void *argument, size_t k, size_t worker) {
    (void)worker;
    packing_job *job = argument;
    const tl_matrix32 image = tl_stack_frame(job->images, job->first + k);
    job->packed[k] = tl_pack_image(job->ctx, job->packers[k], image, job->step, job->most_bytes);
}

static int append_packed(lua_State *L) {
    const packing_job *job = lua_touserdata(L, 1);
    for (size_t k = 0; k < job->count; k++) {
        if (!job->packed[k].text)
            tl_raise(L, "cannot compress the image");
        lua_newtable(L);
        tl_set_number(L, "low", job->packed[k].low);
        tl_set_number(L, "step", job->packed[k].step);
        lua_pushlstring(L, job->packed[k].text, job->packed[k].length);
        lua_setfield(L, -2, "text");
        lua_rawseti(L, 2, (lua_Integer)(job->first + k) + 1);
    }
    return 0;
}

static tl_status pack(tl_context *ctx, tl_call *call, packing_job job, int list) {
    const size_t at_once = tl_size_min(tl_size_min(ctx->threads, MOST_AT_ONCE), job.images.frames);
    job.ctx = ctx;
    for (size_t k = 0; k < at_once; k++)
        TL_TRY(tl_packer_start(ctx, tl_stack_pixels(job.images), &job.packers[k]));
    for (; job.first < job.images.frames; job.first += job.count) {
        job.count = tl_size_min(at_once, job.images.frames - job.first);
        TL_TRY(tl_parallel(ctx, job.count, pack_one, &job));
        TL_TRY(tl_call_back(call, append_packed, &job, list));
    }
    return TL_OK;
}

static int pack_images(lua_State *L) {
    const packing_job job = {
        .images = tl_check_stack(L, 1, "the images"),
        .most_bytes = tl_check_size(L, 2, "most_bytes", 0, 1 << 30),
        .step = lua_isnoneornil(L, 3) ? 0 : tl_check_number(L, 3, "step", FLT_MIN, FLT_MAX)};
    lua_newtable(L);
    const int list = lua_gettop(L);
    TL_CALL(L, TL_NO_PROGRESS, pack(ctx, &call, job, list));
    return 1;
}

TL_TOPIC(L) {
    static const luaL_Reg functions[] = {{"pack_images", pack_images}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
