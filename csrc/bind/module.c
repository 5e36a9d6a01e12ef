/* thermolua.core: the private half of the library, and the only symbol that it exports. */
#include <lauxlib.h>
#include <stdlib.h>

#include "base/simd.h"
#include "bind/call.h"
#include "bind/topic.h"
#include "linalg/blas.h"

static const tl_topic *topics;

void tl_add_topic(tl_topic *topic) {
    topic->next = topics;
    topics = topic;
}

/* The module is linked with -z initfirst, so this runs before the constructors of its libraries. */
__attribute__((constructor)) static void before_libraries(void) {
    tl_blas_before_loading();
}

__attribute__((visibility("default"))) int luaopen_thermolua_core(lua_State *L) {
    luaL_checkversion(L);
    TL_CALL(L, TL_NO_PROGRESS, tl_simd_choose(ctx, getenv("THERMOLUA_SIMD")));
    TL_CALL(L, TL_NO_PROGRESS, tl_blas_start(ctx));
    lua_newtable(L);
    for (const tl_topic *topic = topics; topic; topic = topic->next)
        topic->open(L);
    return 1;
}
