/* From maps of scores at several scales to outlined indications. */
#pragma once

#include "base/array.h"
#include "base/context.h"

enum { TL_MAX_SCALES = 8, TL_MAX_CHANNELS = 32 };

typedef struct {
    tl_stack scores; /* [scales, rows, cols], the finest first; 0 off the part */
    /* Each is [channel_count, rows, cols]: the signed images behind one map. */
    const float *channels[TL_MAX_SCALES];
    size_t channel_count;
    /* [rows, cols]: the regions that are clear enough to show their own edges, each with a
     * positive number of its own, and 0 elsewhere. */
    const float *envelopes;
    double threshold; /* for the scores of every scale */
} tl_evidence;

typedef struct {
    double score;
    size_t scale, pixel; /* where it scores so */
} tl_indication;

typedef struct {
    tl_indication *items; /* the strongest first; in the arena */
    size_t count;
} tl_indications;

/* labels: [rows, cols]. On entry 0 on the part and -1 off it; on return also k on item k - 1. */
tl_status tl_outline_indications(tl_context *ctx, tl_evidence evidence, float *labels,
                                 tl_indications *found);
