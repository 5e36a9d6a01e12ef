#include "detect/gaps.h"

#include <lauxlib.h>

#include "bind/arguments.h"
#include "bind/call.h"
#include "bind/storage.h"
#include "bind/topic.h"

static tl_status find_nearest(tl_context *ctx, tl_matrix32 labels, const double *margins,
                              tl_matrix nearest) {
    tl_regions regions;
    TL_TRY(tl_labelled_regions(ctx, labels, &regions));
    if (regions.count != nearest.rows || regions.count < 2)
        return TL_FAIL(ctx, "expected a margin for each of 2 or more regions, got %zu for %zu",
                       nearest.rows, regions.count);
    return tl_nearest_regions(ctx, &regions, margins, nearest);
}

static int nearest_regions(lua_State *L) {
    const tl_matrix32 labels = tl_check_matrix32(L, 1, "labels");
    const tl_tensor margins = tl_check_dense(L, 2, "the margins", TL_FLOAT64, 1);
    const tl_matrix nearest = tl_push_matrix(L, margins.shape.extent[0], 2);
    TL_CALL(L, TL_NO_PROGRESS, find_nearest(ctx, labels, margins.data, nearest));
    return 1;
}

TL_TOPIC(L) {
    static const luaL_Reg functions[] = {{"nearest_regions", nearest_regions}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
