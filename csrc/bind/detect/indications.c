/* The outlining of indications. */
#include "detect/indications.h"

#include <float.h>
#include <lauxlib.h>

#include "bind/arguments.h"
#include "bind/call.h"
#include "bind/storage.h"
#include "bind/topic.h"
#include "image/region_geometry.h"

static int append_indication(lua_State *L) {
    const tl_indication *found = lua_touserdata(L, 1);
    lua_newtable(L);
    tl_set_number(L, "score", found->score);
    tl_set_size(L, "scale", found->scale + 1);
    lua_rawseti(L, 2, (lua_Integer)lua_rawlen(L, 2) + 1);
    return 0;
}

static tl_status list_indications(tl_context *ctx, tl_call *call, tl_evidence evidence,
                                  tl_matrix32 labels, int list) {
    tl_indications found;
    TL_TRY(tl_outline_indications(ctx, evidence, labels.data, &found));
    TL_TRY(tl_fill_holes(ctx, labels));
    for (size_t index = 0; index < found.count; index++)
        TL_TRY(tl_call_back(call, append_indication, &found.items[index], list));
    return TL_OK;
}

/* The list has a stack for each scale. They stay on the stack. */
static void check_channels(lua_State *L, int list, tl_evidence *evidence) {
    const tl_stack scores = evidence->scores;
    luaL_checktype(L, list, LUA_TTABLE);
    luaL_checkstack(L, 2 * TL_MAX_SCALES, NULL);
    if (scores.frames > TL_MAX_SCALES)
        tl_raise(L, "expected at most %d scales, got %zu", TL_MAX_SCALES, scores.frames);
    for (size_t scale = 0; scale < scores.frames; scale++) {
        lua_rawgeti(L, list, (lua_Integer)scale + 1);
        const tl_stack channels = tl_check_stack(L, -1, "the channels");
        const size_t count = scale == 0 ? channels.frames : evidence->channel_count;
        if (count > TL_MAX_CHANNELS)
            tl_raise(L, "expected 1 to %d channels for each scale, got %zu", TL_MAX_CHANNELS,
                     count);
        tl_check_has_shape(L, -1, "the channels", TL_SHAPE(count, scores.rows, scores.cols));
        tl_check_finite(L, -1, "the channels");
        evidence->channels[scale] = channels.data;
        evidence->channel_count = count;
    }
}

static int outline_indications(lua_State *L) {
    const tl_stack scores = tl_check_stack(L, 1, "the scores");
    tl_evidence evidence = {.scores = scores,
                            .envelopes = tl_check_overlay(L, 3, "the envelopes", scores),
                            .threshold = tl_check_number(L, 5, "the threshold", 0, DBL_MAX)};
    const float *part = tl_check_overlay(L, 4, "the part", scores);
    check_channels(L, 2, &evidence);
    const tl_matrix32 labels = tl_push_matrix32(L, scores.rows, scores.cols);
    for (size_t i = 0; i < tl_stack_pixels(scores); i++)
        labels.data[i] = part[i] > 0 ? 0 : -1;
    lua_newtable(L);
    const int list = lua_gettop(L);
    TL_CALL(L, TL_NO_PROGRESS, list_indications(ctx, &call, evidence, labels, list));
    return 2;
}

TL_TOPIC(L) {
    lua_pushcfunction(L, outline_indications);
    lua_setfield(L, -2, "outline_indications");
}
