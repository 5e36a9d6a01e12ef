/* The loops of the standard methods that tensor arithmetic does not cover. */
#pragma once

#include "base/array.h"
#include "base/context.h"

/* Each pixel's standardised third, fourth and fifth moments over time; 0 for one that never
 * changes. moments: [3, rows, cols]. */
tl_status tl_higher_moments(tl_context *ctx, tl_stack frames, tl_stack moments);

/* spectrum: [2 n, rows, cols]; n images of real parts and then n of imaginary parts become n of
 * phases and n of amplitudes. */
tl_status tl_to_phase_and_amplitude(tl_context *ctx, tl_stack spectrum);

/* What sound material would show in frame f is levels[f] x pattern. */
typedef struct {
    const double *levels, *frame_gains;  /* [frames] */
    const double *pattern, *pixel_gains; /* [pixels] */
} tl_sound_model;

/* In place: each frame less what sound material would show, times both gains. */
tl_status tl_to_contrast(tl_context *ctx, tl_stack frames, tl_sound_model sound);

/* In place: e to the power of each value. */
tl_status tl_exponentiate(tl_context *ctx, tl_stack images);
