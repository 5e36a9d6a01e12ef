/* A residual in standard deviations. */
#include "detect/scores.h"

#include <lauxlib.h>

#include "bind/arguments.h"
#include "bind/call.h"
#include "bind/storage.h"
#include "bind/topic.h"

/* The table's field takes the next place on the stack. */
static int field(lua_State *L, const char *key) {
    lua_getfield(L, 1, key);
    return lua_gettop(L);
}

/* (the fields of a tl_weighing) -> deviations, channels, map */
static int score_residual(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    const tl_stack residual = tl_check_stack(L, field(L, "residual"), "the residual");
    const tl_shape shape = TL_SHAPE(residual.frames, residual.rows, residual.cols);
    tl_weighing weighing = {.residual = residual,
                            .are_rivals = tl_field_boolean(L, 1, "are_rivals")};
    tl_check_has_shape(L, field(L, "doubt"), "the doubt", shape);
    weighing.doubt = tl_check_stack(L, -1, "the doubt").data;
    weighing.variances = tl_check_overlay(L, field(L, "variances"), "the variances", residual);
    weighing.part = tl_check_overlay(L, field(L, "part"), "the part", residual);
    weighing.filters = tl_check_matrix32(L, field(L, "filters"), "the filters");
    if (residual.frames > TL_MAX_WEIGHED || weighing.filters.cols != residual.frames)
        tl_raise(L, "expected at most %d images, and a weight for each", TL_MAX_WEIGHED);
    const tl_shape channels = TL_SHAPE(weighing.filters.rows, residual.rows, residual.cols);
    tl_scores scores;
    scores.deviations = tl_push_unfilled(L, TL_FLOAT32, channels).data;
    scores.channels = tl_push_unfilled(L, TL_FLOAT32, channels).data;
    scores.map = tl_push_matrix32(L, residual.rows, residual.cols).data;
    TL_CALL(L, TL_NO_PROGRESS, tl_score_residual(ctx, &weighing, scores));
    return 3;
}

TL_TOPIC(L) {
    lua_pushcfunction(L, score_residual);
    lua_setfield(L, -2, "score_residual");
}
