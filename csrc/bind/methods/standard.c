/* TSR and the other standard methods. */
#include <lauxlib.h>

#include "bind/arguments.h"
#include "bind/call.h"
#include "bind/storage.h"
#include "bind/topic.h"
#include "image/frame_curves.h"
#include "methods/standard.h"
#include "methods/tsr.h"

static tl_stack check_frames(lua_State *L) {
    const tl_stack frames = tl_check_stack(L, 1, "the frames");
    tl_check_finite(L, 1, "the frames");
    return frames;
}

static int tsr_fit(lua_State *L) {
    lua_settop(L, 4);
    const tl_stack rise = check_frames(L);
    const double *positions = tl_check_vector(L, 2, "the times", rise.frames);
    const size_t degree = tl_check_size(L, 3, "degree", 0, TL_TSR_MAX_DEGREE);
    const tl_stack coefficients = tl_push_stack(L, degree + 1, rise.rows, rise.cols);
    tl_tsr_counts counts = {0};
    TL_CALL(L, 4, tl_tsr_fit(ctx, rise, positions, coefficients, &counts));
    lua_newtable(L);
    tl_set_size(L, "incomplete_pixels", counts.incomplete);
    tl_set_size(L, "lowered_pixels", counts.lowered);
    tl_set_size(L, "empty_pixels", counts.empty);
    return 2;
}

static int higher_moments(lua_State *L) {
    lua_settop(L, 2);
    const tl_stack frames = check_frames(L);
    const tl_stack moments = tl_push_stack(L, 3, frames.rows, frames.cols);
    TL_CALL(L, 2, tl_higher_moments(ctx, frames, moments));
    return 1;
}

static int to_phase_and_amplitude(lua_State *L) {
    lua_settop(L, 2);
    const tl_stack spectrum = tl_check_stack(L, 1, "the spectrum");
    TL_CALL(L, 2, tl_to_phase_and_amplitude(ctx, spectrum));
    lua_settop(L, 1);
    return 1;
}

static int to_contrast(lua_State *L) {
    enum { FRAMES = 1, LEVELS, FRAME_GAINS, PATTERN, PIXEL_GAINS, PROGRESS };
    lua_settop(L, PROGRESS);
    const tl_stack frames = tl_check_stack(L, FRAMES, "the frames");
    const size_t pixels = tl_stack_pixels(frames);
    const tl_sound_model sound = {
        .levels = tl_check_vector(L, LEVELS, "the levels", frames.frames),
        .frame_gains = tl_check_vector(L, FRAME_GAINS, "the frames' gains", frames.frames),
        .pattern = tl_check_vector(L, PATTERN, "the pattern", pixels),
        .pixel_gains = tl_check_vector(L, PIXEL_GAINS, "the pixels' gains", pixels)};
    TL_CALL(L, PROGRESS, tl_to_contrast(ctx, frames, sound));
    lua_settop(L, FRAMES);
    return 1;
}

static int exponentiate(lua_State *L) {
    lua_settop(L, 1);
    const tl_stack images = tl_check_stack(L, 1, "the images");
    TL_CALL(L, TL_NO_PROGRESS, tl_exponentiate(ctx, images));
    return 1;
}

static int sound_curve(lua_State *L) {
    const tl_stack frames = check_frames(L);
    const float *labels = NULL;
    if (!lua_isnoneornil(L, 2)) {
        tl_check_has_shape(L, 2, "the labels", TL_SHAPE(frames.rows, frames.cols));
        labels = tl_check_matrix32(L, 2, "the labels").data;
    }
    double *curve = tl_push_vector(L, frames.frames);
    TL_CALL(L, TL_NO_PROGRESS,
            labels ? tl_sound_curve(ctx, frames, labels, curve)
                   : tl_frame_medians(ctx, frames, curve));
    return 1;
}

TL_TOPIC(L) {
    static const luaL_Reg functions[] = {{"tsr_fit", tsr_fit},
                                         {"higher_moments", higher_moments},
                                         {"to_phase_and_amplitude", to_phase_and_amplitude},
                                         {"to_contrast", to_contrast},
                                         {"exponentiate", exponentiate},
                                         {"sound_curve", sound_curve},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
