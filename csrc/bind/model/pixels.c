/* The model's loops over pixels. */
#include <float.h>
#include <lauxlib.h>

#include "bind/arguments.h"
#include "bind/call.h"
#include "bind/numerics/scaled.h"
#include "bind/sequence/reel.h"
#include "bind/storage.h"
#include "bind/topic.h"
#include "image/blur.h"
#include "model/defect_curves.h"
#include "model/pixel_fits.h"
#include "model/response.h"
#include "model/spreading.h"

typedef struct {
    size_t frames;
    const tl_regions *defects;
    tl_defect_curves curves;
} labelled_curves;

static int store_curves(lua_State *L) {
    const labelled_curves *found = lua_touserdata(L, 1);
    for (size_t index = 0; index < found->defects->count; index++) {
        const tl_mean_curve core = found->curves.cores[index], ring = found->curves.rings[index];
        lua_newtable(L);
        tl_set_size(L, "label", found->defects->items[index].label);
        tl_set_number(L, "radius", found->curves.radii[index]);
        tl_set_vector(L, "core", core.means, found->frames);
        tl_set_size(L, "core_px", core.count);
        if (ring.count > 0)
            tl_set_vector(L, "ring", ring.means, found->frames);
        lua_rawseti(L, 2, (lua_Integer)index + 1);
    }
    return 0;
}

static tl_status list_curves(tl_context *ctx, tl_call *call, const tl_reel *reel, tl_defect_map map,
                             int list) {
    labelled_curves found = {.frames = reel->frames, .defects = &map.defects};
    TL_TRY(tl_labelled_regions(ctx, map.labels, &map.defects));
    TL_TRY(tl_find_defect_curves(ctx, reel, &map, &found.curves));
    return tl_call_back(call, store_curves, &found, list);
}

static int defect_curves(lua_State *L) {
    const tl_reel reel = tl_check_reel(L, 1, "the frames");
    tl_check_reel_image(L, 2, "the labels", &reel);
    const tl_defect_map map = {.labels = tl_check_matrix32(L, 2, "the labels"),
                               .strength = lua_isnoneornil(L, 3)
                                               ? NULL
                                               : tl_check_reel_image(L, 3, "the strength", &reel)};
    lua_newtable(L);
    const int list = lua_gettop(L);
    TL_CALL(L, TL_NO_PROGRESS, list_curves(ctx, &call, &reel, map, list));
    return 1;
}

static int spread_heat(lua_State *L) {
    lua_settop(L, 4);
    const tl_matrix32 heat = tl_check_matrix32(L, 1, "the heat");
    const size_t count = tl_check_dense(L, 2, "the sigmas", TL_FLOAT64, 1).shape.extent[0];
    const double *sigmas = tl_check_vector(L, 2, "the sigmas", count);
    for (size_t k = 0; k < count; k++)
        if (!(sigmas[k] >= (k > 0 ? sigmas[k - 1] : 0) && sigmas[k] <= TL_MAX_SIGMA))
            tl_raise(L, "the sigmas must rise from 0 to at most %g", TL_MAX_SIGMA);
    const tl_stack out = tl_push_stack(L, count, heat.rows, heat.cols);
    const tl_heat_pattern pattern = {heat, tl_check_overlay(L, 3, "the body", out),
                                     lua_isnil(L, 4) ? NULL
                                                     : tl_check_overlay(L, 4, "the trend", out)};
    TL_CALL(L, TL_NO_PROGRESS, tl_spread_heat(ctx, pattern, sigmas, out));
    return 1;
}

/* The first four arguments of a fit to a table. */
typedef struct {
    tl_stack curves;
    tl_matrix table;
    const double *noise;
    double level;
} table_arguments;

static table_arguments check_table(lua_State *L) {
    const tl_stack curves = tl_check_stack(L, 1, "the curves");
    const tl_matrix table = tl_check_matrix(L, 2, "the table");
    if (curves.frames < 2 || curves.frames > TL_MAX_SPANS || table.rows < 2)
        tl_raise(L, "expected 2 to %d spans, and 2 entries or more", TL_MAX_SPANS);
    tl_check_has_shape(L, 2, "the table", TL_SHAPE(table.rows, curves.frames));
    return (table_arguments){curves, table, tl_check_vector(L, 3, "the noise", curves.frames),
                             tl_check_number(L, 4, "the level", 0, DBL_MAX)};
}

static int read_crossings(lua_State *L) {
    const table_arguments fit = check_table(L);
    float *entries = tl_push_matrix32(L, fit.curves.rows, fit.curves.cols).data;
    float *errors = tl_push_matrix32(L, fit.curves.rows, fit.curves.cols).data;
    TL_CALL(L, TL_NO_PROGRESS,
            tl_read_crossings(ctx, fit.curves, fit.table, fit.noise, fit.level, entries, errors));
    return 2;
}

static int match_onsets(lua_State *L) {
    const table_arguments fit = check_table(L);
    const float *mask = tl_check_overlay(L, 5, "the mask", fit.curves);
    float *entries = tl_push_matrix32(L, fit.curves.rows, fit.curves.cols).data;
    TL_CALL(L, TL_NO_PROGRESS,
            tl_match_onsets(ctx, fit.curves, fit.table, fit.noise, fit.level, mask, entries));
    return 1;
}

static int table_curves(lua_State *L) {
    const tl_matrix32 entries = tl_check_matrix32(L, 1, "the entries");
    const tl_matrix table = tl_check_matrix(L, 2, "the table");
    const tl_stack curves = tl_push_stack(L, table.cols, entries.rows, entries.cols);
    TL_CALL(L, TL_NO_PROGRESS, tl_table_curves(ctx, entries.data, table, curves));
    return 1;
}

TL_TOPIC(L) {
    static const luaL_Reg functions[] = {
        {"defect_curves", defect_curves},   {"spread_heat", spread_heat},
        {"read_crossings", read_crossings}, {"match_onsets", match_onsets},
        {"table_curves", table_curves},     {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
}
