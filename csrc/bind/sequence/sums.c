/* Images that are sums over a recording's frames. */
#include <lauxlib.h>

#include "bind/arguments.h"
#include "bind/call.h"
#include "bind/sequence/reel.h"
#include "bind/storage.h"
#include "bind/topic.h"
#include "sequence/frame_sums.h"

static int span_means(lua_State *L) {
    const tl_reel reel = tl_check_reel(L, 1, "the frames");
    const tl_frame_list lasts = tl_check_frame_list(L, 2, &reel);
    for (size_t span = 1; span < lasts.count; span++)
        if (lasts.index[span] <= lasts.index[span - 1])
            tl_raise(L, "the spans' last frames must rise");
    float *out = tl_push_unfilled(L, TL_FLOAT32, TL_SHAPE(lasts.count, reel.rows, reel.cols)).data;
    TL_CALL(L, TL_NO_PROGRESS, tl_span_means(ctx, &reel, lasts, out));
    return 1;
}

static int weigh_frames(lua_State *L) {
    const tl_reel reel = tl_check_reel(L, 1, "the frames");
    const tl_matrix weights = tl_check_matrix(L, 2, "the weights");
    tl_check_has_shape(L, 2, "the weights", TL_SHAPE(weights.rows, reel.frames));
    float *out = tl_push_unfilled(L, TL_FLOAT32, TL_SHAPE(weights.rows, reel.rows, reel.cols)).data;
    TL_CALL(L, TL_NO_PROGRESS, tl_weigh_frames(ctx, &reel, weights, out));
    return 1;
}

TL_TOPIC(L) {
    static const luaL_Reg functions[] = {
        {"span_means", span_means}, {"weigh_frames", weigh_frames}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
