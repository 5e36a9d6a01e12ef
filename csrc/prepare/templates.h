/* The curves of which a recording's mean curve is taken to be a sum. Their weights are linear
 * unknowns, which heating_fit.c solves for at each trial of the heating. */
#pragma once

#include <stddef.h>

#include "linalg/nonnegative.h"
#include "model/excitation.h"
#include "prepare/slab.h"

enum { TL_MAX_JUMPS = 8, TL_MAX_SHAPES = 20 };

typedef enum {
    TL_TEMPLATE_LINE,     /* no heating: a steady drift */
    TL_TEMPLATE_CUBIC,    /* no heating: a drift that wanders */
    TL_TEMPLATE_SETTLING, /* no heating: a drift that also settles, with lag_s as time constant */
    TL_TEMPLATE_LAMP,     /* a signal of the lamp itself, on a steady drift */
    TL_TEMPLATE_PART,     /* the response of any passive part and the lamp's reflection, likewise */
    TL_TEMPLATE_SIGNED,   /* the same with slow modes of either sign: closer, but less telling */
    TL_TEMPLATE_SLAB,     /* the response of one plain slab, and the reflection */
    TL_TEMPLATE_ECHOES    /* early cooling after a flash: a half-space, and echoes from within it */
} tl_template_kind;

typedef struct {
    tl_template_kind kind;
    bool plain;             /* without the reflection or the echoes, which blur the start */
    bool steady;            /* without the drift */
    double first_s, span_s; /* of the recording */
    double interval_s;      /* between frames at the start of the heating */
    size_t jump_count;
    double jumps[TL_MAX_JUMPS]; /* the times from which the camera's offset is another */
    double log_transit, loss;   /* of the slab; see tl_slab_of */
    tl_slab_modes slab;         /* made of those by tl_template_update */
} tl_template;

/* To be called before tl_template_values, whenever the template has changed. */
void tl_template_update(tl_template *model);

/* The curves come in this order: the camera's own, the main response, and then `shapes` more that
 * turn it into that of the actual part. Those before `signed_count` may have either sign. */
typedef struct {
    size_t camera, shapes, signed_count, count;
} tl_template_layout;

tl_template_layout tl_template_layout_of(const tl_template *model);

/* values: [count], each curve's value at `time`, for a heating that starts at start_s. */
void tl_template_values(const tl_template *model, const tl_excitation *heating, double start_s,
                        double time, double *values);

/* What is known beforehand of a shape's weight, over that of the main response. */
typedef struct {
    double expected, spread;
} tl_shape_prior;

tl_shape_prior tl_template_prior(const tl_template *model, size_t shape);
