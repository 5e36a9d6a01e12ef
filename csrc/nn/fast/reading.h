/* Reads a channel of a convolution's side (see bands.h), and applies its norm on the way. */
#pragma once

#include "nn/fast/bands.h"
#include "nn/fast/rectify.h"

/* This is a constant wherever it is used, so each way is compiled apart. */
typedef enum { TL_AS_IT_IS, TL_THROUGH_NORM, TL_BACK_THROUGH_NORM } tl_reading;

typedef struct {
    tl_reading how;
    const float *pixels, *norm_input;
    tl_channel_norm norm;
} tl_reader;

/* With the norm of the given channel. Places count from the side's first pixel. */
TL_INLINE tl_reader tl_reader_of(const tl_reading how, const tl_side *side, size_t channel) {
    return (tl_reader){how, side->pixels, side->norm_inputs,
                       how == TL_AS_IT_IS ? (tl_channel_norm){0} : side->norms[channel]};
}

/* The vector at `at`. */
TL_INLINE tl_vector tl_read(tl_reader from, size_t at) {
    const tl_vector pixels = tl_load_once(from.pixels + at);
    if (from.how == TL_BACK_THROUGH_NORM)
        return tl_batch_norm_backward_vector(tl_load(from.norm_input + at), pixels, from.norm);
    return from.how == TL_THROUGH_NORM ? tl_batch_norm_vector(pixels, from.norm) : pixels;
}

/* Prefetches what reading at `at` will need. */
TL_INLINE void tl_read_ahead(tl_reader from, size_t at) {
    tl_fetch_ahead(from.pixels, at);
    if (from.how == TL_BACK_THROUGH_NORM)
        tl_fetch_ahead(from.norm_input, at);
}

TL_INLINE float tl_read_one(tl_reader from, size_t at) {
    const tl_vector pixel = tl_splat(from.pixels[at]);
    if (from.how == TL_BACK_THROUGH_NORM)
        return tl_batch_norm_backward_vector(tl_splat(from.norm_input[at]), pixel, from.norm)[0];
    return (from.how == TL_THROUGH_NORM ? tl_batch_norm_vector(pixel, from.norm) : pixel)[0];
}
