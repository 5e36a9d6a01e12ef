/* The fit of a recording's mean curve. */
#include <float.h>
#include <lauxlib.h>

#include "bind/arguments.h"
#include "bind/call.h"
#include "bind/model/excitation.h"
#include "bind/storage.h"
#include "bind/topic.h"
#include "linalg/matrix.h"
#include "prepare/heating_fit.h"

enum { MODEL = 1, HEATING, BOUNDS, POINTS, TIMES }; /* the arguments */

static const char *const TEMPLATE_NAMES[] = {"line",   "cubic", "settling", "lamp", "part",
                                             "signed", "slab",  "echoes",   NULL};
static const char *const NUMBER_NAMES[] = {"start_s", "duration_s",  "lag_s", "hz",
                                           "phase",   "log_transit", "loss"};

static double item_of(lua_State *L, size_t place, const char *name) {
    lua_rawgeti(L, -1, (lua_Integer)place);
    const double value = tl_check_number(L, -1, name, -DBL_MAX, DBL_MAX);
    lua_pop(L, 1);
    return value;
}

static tl_template check_template(lua_State *L) {
    tl_template model = {.kind =
                             (tl_template_kind)tl_field_choice(L, MODEL, "kind", TEMPLATE_NAMES),
                         .plain = tl_field_boolean(L, MODEL, "plain"),
                         .steady = tl_field_boolean(L, MODEL, "steady"),
                         .first_s = tl_field_number(L, MODEL, "first_s", -DBL_MAX, DBL_MAX),
                         .span_s = tl_field_number(L, MODEL, "span_s", DBL_MIN, DBL_MAX),
                         .interval_s = tl_field_number(L, MODEL, "interval_s", DBL_MIN, DBL_MAX)};
    if (model.kind == TL_TEMPLATE_SLAB) {
        model.log_transit = tl_field_number(L, HEATING, "log_transit", -DBL_MAX, DBL_MAX);
        model.loss = tl_field_number(L, HEATING, "loss", 0, DBL_MAX);
    }
    if (lua_getfield(L, MODEL, "jumps") == LUA_TTABLE)
        model.jump_count = tl_size_min(lua_rawlen(L, -1), TL_MAX_JUMPS);
    for (size_t jump = 0; jump < model.jump_count; jump++)
        model.jumps[jump] = item_of(L, jump + 1, "a jump's time");
    lua_pop(L, 1);
    return model;
}

static void check_bounds(lua_State *L, tl_heating_fit *fit) {
    luaL_checktype(L, BOUNDS, LUA_TTABLE);
    for (int number = 0; number < TL_HEATING_NUMBERS; number++) {
        if (lua_getfield(L, BOUNDS, NUMBER_NAMES[number]) == LUA_TTABLE)
            fit->bounds[number] = (tl_bounds){item_of(L, 1, "a bound"), item_of(L, 2, "a bound")};
        lua_pop(L, 1);
    }
}

static tl_status fit_and_evaluate(tl_context *ctx, tl_heating_fit *fit, const double *times,
                                  tl_matrix parts) {
    TL_TRY(tl_fit_heating(ctx, fit));
    return tl_fitted_curve(ctx, fit, times, parts.cols, tl_row(parts, 0), tl_row(parts, 1));
}

static int fit_heating(lua_State *L) {
    tl_heating_fit fit = {.model = check_template(L),
                          .heating = tl_check_excitation(L, HEATING),
                          .start_s = tl_field_number(L, HEATING, "start_s", -DBL_MAX, DBL_MAX)};
    check_bounds(L, &fit);
    const tl_matrix points = tl_check_matrix(L, POINTS, "the points");
    tl_check_has_shape(L, POINTS, "the points",
                       TL_SHAPE(3, tl_size_min(points.cols, TL_MAX_CURVE_POINTS)));
    fit.count = points.cols;
    fit.times = tl_row(points, 0);
    fit.values = tl_row(points, 1);
    fit.errors = tl_row(points, 2);
    const tl_tensor times = tl_check_dense(L, TIMES, "the times", TL_FLOAT64, 1);
    const tl_matrix parts = tl_push_matrix(L, 2, times.shape.extent[0]);
    TL_CALL(L, TL_NO_PROGRESS, fit_and_evaluate(ctx, &fit, times.data, parts));
    lua_newtable(L);
    tl_set_number(L, "chi_squared", fit.chi_squared);
    for (tl_heating_number number = 0; number < TL_HEATING_NUMBERS; number++)
        tl_set_number(L, NUMBER_NAMES[number], *tl_heating_number_of(&fit, number));
    return 2;
}

TL_TOPIC(L) {
    static const luaL_Reg functions[] = {{"fit_heating", fit_heating}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
