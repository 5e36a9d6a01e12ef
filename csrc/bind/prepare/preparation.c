/* Screening, repairing and binning a recording. */
#include <float.h>
#include <lauxlib.h>

#include "base/size.h"
#include "bind/arguments.h"
#include "bind/call.h"
#include "bind/storage.h"
#include "bind/topic.h"
#include "prepare/binning.h"
#include "prepare/faults.h"
#include "prepare/motion.h"
#include "prepare/quantum.h"
#include "prepare/repair.h"
#include "prepare/torn.h"

enum { MOST_LISTED_FAULTS = 1000 };

/* From a list of frame numbers, whose place on the stack the storage takes. */
static tl_frame_list check_frame_list(lua_State *L, int index, tl_stack stack) {
    luaL_checktype(L, index, LUA_TTABLE);
    const size_t count = lua_rawlen(L, index);
    size_t *frames = tl_push_storage(L, tl_size_mul(count, sizeof *frames));
    for (size_t k = 0; k < count; k++) {
        lua_rawgeti(L, index, (lua_Integer)k + 1);
        frames[k] = tl_check_size(L, -1, "a frame number", 1, stack.frames) - 1;
        lua_pop(L, 1);
    }
    lua_replace(L, index);
    return (tl_frame_list){frames, count};
}

static const float *check_image(lua_State *L, int index, const char *name, tl_stack stack) {
    tl_check_has_shape(L, index, name, TL_SHAPE(stack.rows, stack.cols));
    return tl_check_matrix32(L, index, name).data;
}

static void push_level(lua_State *L, const tl_level *level) {
    lua_createtable(L, 0, 8);
    tl_set_size(L, "readings", level->readings);
    tl_set_number(L, "mean", level->mean);
    tl_set_number(L, "low", level->low);
    tl_set_number(L, "high", level->high);
    tl_set_size(L, "at_high", level->at_high);
    tl_set_size(L, "at_next", level->at_next);
    tl_set_size(L, "at_ceiling", level->at_ceiling);
    tl_set_number(L, "change", level->change);
}

static int frame_levels(lua_State *L) {
    const tl_stack stack = tl_check_stack(L, 1, "the frames");
    const float *bad_pixels = check_image(L, 2, "the bad pixels", stack);
    const float ceiling =
        lua_isnoneornil(L, 3)
            ? INFINITY
            : (float)tl_check_number(L, 3, "saturation", -TL_LARGEST_READING, TL_LARGEST_READING);
    tl_level *levels = tl_push_storage(L, tl_size_mul(stack.frames, sizeof *levels));
    TL_CALL(L, TL_NO_PROGRESS, tl_frame_levels(ctx, stack, bad_pixels, ceiling, levels));
    lua_newtable(L);
    for (size_t frame = 0; frame < stack.frames; frame++) {
        push_level(L, &levels[frame]);
        lua_rawseti(L, -2, (lua_Integer)frame + 1);
    }
    return 1;
}

static const char *const FAULT_NAMES[] = {"good",   "missing",  "dead",
                                          "offset", "blinking", "counter"};

static void push_fault_counts(lua_State *L, const tl_pixel_fault *faults, size_t pixels) {
    size_t counts[TL_PIXEL_COUNTER + 1] = {0};
    for (size_t i = 0; i < pixels; i++)
        counts[faults[i]]++;
    lua_newtable(L);
    for (int fault = TL_PIXEL_MISSING; fault <= TL_PIXEL_COUNTER; fault++)
        tl_set_size(L, FAULT_NAMES[fault], counts[fault]);
}

static void push_fault_list(lua_State *L, const tl_pixel_fault *faults, tl_stack stack) {
    lua_newtable(L);
    lua_Integer listed = 0;
    for (size_t i = 0; i < tl_stack_pixels(stack) && listed < MOST_LISTED_FAULTS; i++) {
        if (faults[i] == TL_PIXEL_GOOD)
            continue;
        lua_newtable(L);
        tl_set_size(L, "x", i % stack.cols + 1);
        tl_set_size(L, "y", i / stack.cols + 1);
        lua_pushstring(L, FAULT_NAMES[faults[i]]);
        lua_setfield(L, -2, "fault");
        lua_rawseti(L, -2, ++listed);
    }
}

static int pixel_faults(lua_State *L) {
    const tl_stack stack = tl_check_stack(L, 1, "the frames");
    const tl_frame_list frames = check_frame_list(L, 2, stack);
    const size_t pixels = tl_stack_pixels(stack);
    tl_pixel_fault *faults = tl_push_storage(L, tl_size_mul(pixels, sizeof *faults));
    TL_CALL(L, TL_NO_PROGRESS, tl_find_faults(ctx, stack, frames, faults));
    float *bad_pixels = tl_push_matrix32(L, stack.rows, stack.cols).data;
    for (size_t i = 0; i < pixels; i++)
        bad_pixels[i] = faults[i] > TL_PIXEL_MISSING ? NAN : 0;
    push_fault_counts(L, faults, pixels);
    push_fault_list(L, faults, stack);
    float *counters = tl_push_matrix32(L, stack.rows, stack.cols).data;
    for (size_t i = 0; i < pixels; i++)
        counters[i] = faults[i] == TL_PIXEL_COUNTER ? 1 : 0;
    return 4;
}

static int find_quantum(lua_State *L) {
    const tl_stack stack = tl_check_stack(L, 1, "the frames");
    double quantum;
    TL_CALL(L, TL_NO_PROGRESS, tl_find_quantum(ctx, stack, &quantum));
    lua_pushnumber(L, quantum);
    return 1;
}

static int torn_frames(lua_State *L) {
    const tl_stack stack = tl_check_stack(L, 1, "the frames");
    const tl_frame_list frames = check_frame_list(L, 2, stack);
    const float quantum = (float)tl_check_number(L, 3, "the quantum", 0, FLT_MAX);
    tl_tear *torn = tl_push_storage(L, frames.count * sizeof *torn);
    TL_CALL(L, TL_NO_PROGRESS, tl_find_torn(ctx, stack, frames, quantum, torn));
    for (tl_tear tear = TL_FRAME_FILLED; tear <= TL_FRAME_STALE; tear++) {
        lua_newtable(L);
        lua_Integer listed = 0;
        for (size_t k = 0; k < frames.count; k++)
            if (torn[k] == tear) {
                lua_pushinteger(L, (lua_Integer)frames.index[k] + 1);
                lua_rawseti(L, -2, ++listed);
            }
    }
    return 2;
}

static int measure_motion(lua_State *L) {
    const tl_stack stack = tl_check_stack(L, 1, "the frames");
    const size_t reference = tl_check_size(L, 2, "the reference", 1, stack.frames) - 1;
    const tl_frame_list frames = check_frame_list(L, 3, stack),
                        lasts = check_frame_list(L, 4, stack);
    const float *measured = check_image(L, 5, "measured", stack);
    tl_frame_run *runs = tl_push_storage(L, tl_size_mul(frames.count, sizeof *runs));
    for (size_t k = 0; k < frames.count; k++) {
        if (k >= lasts.count || lasts.index[k] < frames.index[k])
            tl_raise(L, "expected a last frame for each run, from its first on");
        runs[k] = (tl_frame_run){frames.index[k], lasts.index[k] - frames.index[k] + 1};
    }
    const tl_matrix out = tl_push_matrix(L, frames.count, sizeof(tl_frame_shift) / sizeof(double));
    TL_CALL(L, TL_NO_PROGRESS,
            tl_measure_motion(ctx, stack, reference, runs, frames.count, measured,
                              (tl_frame_shift *)out.data));
    return 1;
}

static int repair_frames(lua_State *L) {
    const tl_stack stack = tl_check_stack(L, 1, "the frames");
    const tl_frame_list kept = check_frame_list(L, 2, stack), cold = check_frame_list(L, 3, stack);
    const float *bad_pixels = check_image(L, 4, "the bad pixels", stack);
    const tl_shape shape = TL_SHAPE(kept.count, stack.rows, stack.cols);
    const tl_stack out = {tl_push_unfilled(L, TL_FLOAT32, shape).data, kept.count, stack.rows,
                          stack.cols};
    float *unmeasured = tl_push_matrix32(L, stack.rows, stack.cols).data;
    TL_CALL(L, TL_NO_PROGRESS,
            tl_repair_frames(ctx, stack, kept, cold, bad_pixels, out, unmeasured));
    return 2;
}

static int bin_frames(lua_State *L) {
    const tl_stack stack = tl_check_stack(L, 1, "the frames");
    const size_t length = tl_check_size(L, 2, "frames", 1, stack.frames);
    const size_t side = tl_check_size(L, 3, "pixels", 1, tl_size_min(stack.rows, stack.cols));
    const tl_stack out =
        tl_push_stack(L, stack.frames / length, stack.rows / side, stack.cols / side);
    TL_CALL(L, TL_NO_PROGRESS, tl_bin_frames(ctx, stack, length, side, out));
    return 1;
}

static int bin_labels(lua_State *L) {
    const tl_matrix32 labels = tl_check_matrix32(L, 1, "the labels");
    const size_t side = tl_check_size(L, 2, "pixels", 1, tl_size_min(labels.rows, labels.cols));
    const tl_matrix32 out = tl_push_matrix32(L, labels.rows / side, labels.cols / side);
    TL_CALL(L, TL_NO_PROGRESS, tl_bin_labels(ctx, labels, side, out));
    return 1;
}

TL_TOPIC(L) {
    static const luaL_Reg functions[] = {{"frame_levels", frame_levels},
                                         {"pixel_faults", pixel_faults},
                                         {"find_quantum", find_quantum},
                                         {"torn_frames", torn_frames},
                                         {"measure_motion", measure_motion},
                                         {"repair_frames", repair_frames},
                                         {"bin_frames", bin_frames},
                                         {"bin_labels", bin_labels},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
