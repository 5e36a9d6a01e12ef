/* Screening, repairing and binning a recording. */
#include <float.h>
#include <lauxlib.h>

#include "base/size.h"
#include "bind/arguments.h"
#include "bind/call.h"
#include "bind/sequence/reel.h"
#include "bind/storage.h"
#include "bind/topic.h"
#include "prepare/binning.h"
#include "prepare/faults.h"
#include "prepare/motion.h"
#include "prepare/quantum.h"
#include "prepare/repair.h"
#include "prepare/torn.h"

enum { MOST_LISTED_FAULTS = 1000 };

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
    const tl_reel reel = tl_check_reel(L, 1, "the frames");
    const float *bad_pixels = tl_check_reel_image(L, 2, "the bad pixels", &reel);
    const float ceiling =
        lua_isnoneornil(L, 3)
            ? INFINITY
            : (float)tl_check_number(L, 3, "saturation", -TL_LARGEST_READING, TL_LARGEST_READING);
    tl_level *levels = tl_push_storage(L, tl_size_mul(reel.frames, sizeof *levels));
    TL_CALL(L, TL_NO_PROGRESS, tl_frame_levels(ctx, &reel, bad_pixels, ceiling, levels));
    lua_newtable(L);
    for (size_t frame = 0; frame < reel.frames; frame++) {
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

static void push_fault_list(lua_State *L, const tl_pixel_fault *faults, const tl_reel *reel) {
    lua_newtable(L);
    lua_Integer listed = 0;
    for (size_t i = 0; i < tl_reel_pixels(reel) && listed < MOST_LISTED_FAULTS; i++) {
        if (faults[i] == TL_PIXEL_GOOD)
            continue;
        lua_newtable(L);
        tl_set_size(L, "x", i % reel->cols + 1);
        tl_set_size(L, "y", i / reel->cols + 1);
        lua_pushstring(L, FAULT_NAMES[faults[i]]);
        lua_setfield(L, -2, "fault");
        lua_rawseti(L, -2, ++listed);
    }
}

static int pixel_faults(lua_State *L) {
    const tl_reel reel = tl_check_reel(L, 1, "the frames");
    const tl_frame_list frames = tl_check_frame_list(L, 2, &reel);
    const size_t pixels = tl_reel_pixels(&reel);
    tl_pixel_fault *faults = tl_push_storage(L, tl_size_mul(pixels, sizeof *faults));
    TL_CALL(L, TL_NO_PROGRESS, tl_find_faults(ctx, &reel, frames, faults));
    float *bad_pixels = tl_push_matrix32(L, reel.rows, reel.cols).data;
    for (size_t i = 0; i < pixels; i++)
        bad_pixels[i] = faults[i] > TL_PIXEL_MISSING ? NAN : 0;
    push_fault_counts(L, faults, pixels);
    push_fault_list(L, faults, &reel);
    float *counters = tl_push_matrix32(L, reel.rows, reel.cols).data;
    for (size_t i = 0; i < pixels; i++)
        counters[i] = faults[i] == TL_PIXEL_COUNTER ? 1 : 0;
    return 4;
}

static int find_quantum(lua_State *L) {
    const tl_reel reel = tl_check_reel(L, 1, "the frames");
    double quantum;
    TL_CALL(L, TL_NO_PROGRESS, tl_find_quantum(ctx, &reel, &quantum));
    lua_pushnumber(L, quantum);
    return 1;
}

static int torn_frames(lua_State *L) {
    const tl_reel reel = tl_check_reel(L, 1, "the frames");
    const tl_frame_list frames = tl_check_frame_list(L, 2, &reel);
    const float quantum = (float)tl_check_number(L, 3, "the quantum", 0, FLT_MAX);
    tl_tear *torn = tl_push_storage(L, frames.count * sizeof *torn);
    TL_CALL(L, TL_NO_PROGRESS, tl_find_torn(ctx, &reel, frames, quantum, torn));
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
    const tl_reel reel = tl_check_reel(L, 1, "the frames");
    tl_check_reel_image(L, 2, "the reference", &reel);
    const tl_matrix32 reference = tl_check_matrix32(L, 2, "the reference");
    const tl_frame_list frames = tl_check_frame_list(L, 3, &reel),
                        lasts = tl_check_frame_list(L, 4, &reel);
    const float *measured = tl_check_reel_image(L, 5, "measured", &reel);
    tl_frame_run *runs = tl_push_storage(L, tl_size_mul(frames.count, sizeof *runs));
    for (size_t k = 0; k < frames.count; k++) {
        if (k >= lasts.count || lasts.index[k] < frames.index[k])
            tl_raise(L, "expected a last frame for each run, from its first on");
        runs[k] = (tl_frame_run){frames.index[k], lasts.index[k] - frames.index[k] + 1};
    }
    const tl_matrix out = tl_push_matrix(L, frames.count, sizeof(tl_frame_shift) / sizeof(double));
    TL_CALL(L, TL_NO_PROGRESS,
            tl_measure_motion(ctx, &reel, reference, runs, frames.count, measured,
                              (tl_frame_shift *)out.data));
    return 1;
}

static int cold_picture(lua_State *L) {
    const tl_reel reel = tl_check_reel(L, 1, "the frames");
    const tl_frame_list cold = tl_check_frame_list(L, 2, &reel);
    float *mean = tl_push_matrix32(L, reel.rows, reel.cols).data;
    TL_CALL(L, TL_NO_PROGRESS, tl_cold_picture(ctx, &reel, cold, mean));
    return 1;
}

static int wide_holes(lua_State *L) {
    const tl_reel reel = tl_check_reel(L, 1, "the frames");
    const tl_frame_list frames = tl_check_frame_list(L, 2, &reel);
    const float *offset = tl_check_reel_image(L, 3, "the offset", &reel);
    float *wide = tl_push_matrix32(L, reel.rows, reel.cols).data;
    TL_CALL(L, TL_NO_PROGRESS, tl_find_wide_holes(ctx, &reel, frames, offset, wide));
    return 1;
}

static int repair_frames(lua_State *L) {
    const tl_stack frames = tl_check_stack_in_place(L, 1, "the frames");
    const float *offset = tl_check_overlay(L, 2, "the offset", frames);
    TL_CALL(L, TL_NO_PROGRESS, tl_repair_frames(ctx, frames, offset));
    return 0;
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
                                         {"cold_picture", cold_picture},
                                         {"wide_holes", wide_holes},
                                         {"repair_frames", repair_frames},
                                         {"bin_frames", bin_frames},
                                         {"bin_labels", bin_labels},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
