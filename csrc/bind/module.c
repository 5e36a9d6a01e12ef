/* thermolua.core: the private half of the library, and the only symbol that it exports. */
#include <lauxlib.h>
#include <stdlib.h>

#include "base/simd.h"
#include "bind/call.h"
#include "bind/topic.h"
#include "linalg/product.h"

static const tl_topic *topics;

void tl_add_topic(tl_topic *topic) {
    topic->next = topics;
    topics = topic;
}

__attribute__((visibility("default"))) int luaopen_thermolua_core(lua_State *L) {
    luaL_checkversion(L);
    TL_CALL(L, TL_NO_PROGRESS, tl_simd_choose(ctx, getenv("THERMOLUA_SIMD")));
    tl_blas_start();
    lua_newtable(L);
    for (const tl_topic *topic = topics; topic; topic = topic->next)
        topic->open(L);
    return 1;
}
