/* A reel is a recording of which only a batch of frames need be in memory at a time. Its frames may
 * be read from a file, or made from others, as a pass comes to them. A stack is a reel whose frames
 * are all at hand. No result may depend on the size of a batch. */
#pragma once

#include "base/array.h"
#include "base/context.h"

/* Some frames by their indices. A frame's position in such a list is its place. */
typedef struct {
    const size_t *index; /* NULL for 0, 1, 2, ... */
    size_t count;
} tl_frame_list;

static inline size_t tl_listed(tl_frame_list frames, size_t place) {
    return frames.index ? frames.index[place] : place;
}

/* The most frames that one step of a pass may need, and so the smallest batch. */
enum { TL_LEAST_BATCH = 9 };

typedef struct tl_reel {
    size_t frames, rows, cols;
    float *data;   /* [batch, rows, cols] */
    size_t batch;  /* `frames`, or else at least TL_LEAST_BATCH */
    size_t *slots; /* [frames]: where in `data` each frame at hand lies; NULL for a stack */
    /* Writes these frames, whose indices rise, into `data`. */
    tl_status (*fill)(tl_context *ctx, const struct tl_reel *reel, tl_frame_list frames);
    int owner; /* for `fill` */
} tl_reel;

tl_reel tl_reel_of(tl_stack stack);

static inline size_t tl_reel_pixels(const tl_reel *reel) {
    return reel->rows * reel->cols;
}

static inline tl_frame_list tl_every_frame(const tl_reel *reel) {
    return (tl_frame_list){NULL, reel->frames};
}

/* The frame at a place in a list. It must be at hand. */
static inline const float *tl_reel_at(const tl_reel *reel, tl_frame_list frames, size_t place) {
    const size_t frame = tl_listed(frames, place);
    return reel->data + (reel->slots ? reel->slots[frame] : frame) * tl_reel_pixels(reel);
}

/* Brings the frames at places first .. first+count-1 to hand, instead of those that were. They may
 * repeat and be in any order, but no more than a batch may differ. */
tl_status tl_reel_load(tl_context *ctx, const tl_reel *reel, tl_frame_list frames, size_t first,
                       size_t count);

/* A pass that stops at `stops` evenly spread places of a list, or at every one if there are no
 * more. At each, the frames within `margin` places are at hand too. */
typedef struct {
    const tl_reel *reel;
    tl_frame_list frames;
    size_t margin; /* under half of TL_LEAST_BATCH */
    size_t stops;  /* 0 for every place */
} tl_pass;

size_t tl_pass_stops(tl_pass pass);

typedef struct {
    size_t number, place, worker;
} tl_stop;

/* Calls `visit` at each stop, on any thread and in any order, as a tl_task is called. */
tl_status tl_visit_frames(tl_context *ctx, tl_pass pass, void (*visit)(void *job, tl_stop stop),
                          void *job);

/* Some pixels through some places: first .. end-1. */
typedef struct {
    size_t pixel, pixels;
    size_t first, end;
} tl_strand;

/* The most pixels of a strand. What is kept of each stays in the nearest cache. */
enum { TL_STRAND_PIXELS = 2048 };

/* Calls `follow` on strands that cover every place, as a tl_task is called. Each pixel's strands
 * come in order. The frame at the place before a strand is at hand too. */
tl_status tl_follow_pixels(tl_context *ctx, const tl_reel *reel, tl_frame_list frames,
                           void (*follow)(void *job, tl_strand strand), void *job);
