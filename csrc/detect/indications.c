/* An envelope that scores above the threshold is one indication, however many peaks it holds. Any
 * other peak that stands clear of its surroundings is outlined at half its height, on the channels
 * projected on the course that they take there (a matched filter). */
#include "detect/indications.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/size.h"
#include "base/statistics.h"
#include "image/flood.h"
#include "image/regions.h"

/* A peak is one of its own if every way to a higher one dips by this share of its height. */
static const double LEAST_DIP = 0.4;

/* A peak this many thresholds high is outlined at the finest scale that shows it so. */
static const double CLEAR_PEAK = 1.3;

typedef struct {
    tl_evidence evidence;
    size_t pixels;
    float *labels;
    tl_flood_state flood; /* holds the pixels of the latest flood */
    float *values;        /* [pixels], room for their values */
} canvas;

/* A weighted sum of images, which is worked out only where it is read, and the range of it that a
 * flood may enter. The flood fails at a higher value, or at an earlier indication. */
typedef struct {
    const canvas *state;
    const float *images;
    size_t count;
    float weights[TL_MAX_CHANNELS];
    double level, ceiling;
} projection;

static float value_at(const projection *image, size_t pixel) {
    float sum = 0;
    for (size_t k = 0; k < image->count; k++)
        sum += image->weights[k] * image->images[k * image->state->pixels + pixel];
    return sum;
}

static bool is_above_level(const void *data, size_t pixel, bool *stop) {
    const projection *image = data;
    const float label = image->state->labels[pixel], value = value_at(image, pixel);
    *stop |= label > 0 || (label == 0 && value > image->ceiling);
    return label == 0 && value > image->level;
}

static bool is_in_seed_envelope(const void *data, size_t pixel, bool *stop) {
    (void)stop;
    const canvas *state = data;
    const float *envelopes = state->evidence.envelopes;
    return state->labels[pixel] == 0 && envelopes[pixel] == envelopes[state->flood.order[0]];
}

static void restart_flood(canvas *state, size_t seed) {
    while (state->flood.count > 0)
        state->flood.open[state->flood.order[--state->flood.count]] = true;
    tl_flood_enter(&state->flood, seed);
}

static bool flood_from(canvas *state, size_t seed, tl_flood_gate *gate, const void *data) {
    restart_flood(state, seed);
    return tl_flood_through(&state->flood, TL_SIDES_AND_CORNERS, gate, data);
}

static bool stands_clear(canvas *state, tl_indication peak) {
    const float *map = tl_stack_frame(state->evidence.scores, peak.scale).data;
    const projection scores = {state, map, 1, {1}, (1 - LEAST_DIP) * peak.score, peak.score};
    return flood_from(state, peak.pixel, is_above_level, &scores);
}

/* The filter that matches the mean course of the latest flood. */
static projection matched_filter(const canvas *state, size_t scale) {
    projection filter = {.state = state,
                         .images = state->evidence.channels[scale],
                         .count = state->evidence.channel_count,
                         .ceiling = INFINITY};
    for (size_t k = 0; k < filter.count; k++) {
        double sum = 0;
        for (size_t n = 0; n < state->flood.count; n++)
            sum += filter.images[k * state->pixels + state->flood.order[n]];
        filter.weights[k] = (float)(sum / (double)state->flood.count);
    }
    return filter;
}

/* Floods from the highest pixel of the latest flood down to half of its top, or less far where
 * that would reach an earlier indication. A coarse scale shows a peak best when it has widened it,
 * by up to the root of 2, so the edge then lies higher up. */
static bool flood_to_edge(canvas *state, size_t scale) {
    projection image = matched_filter(state, scale);
    size_t highest = 0;
    for (size_t n = 0; n < state->flood.count; n++) {
        state->values[n] = value_at(&image, state->flood.order[n]);
        highest = state->values[n] > state->values[highest] ? n : highest;
    }
    const size_t seed = state->flood.order[highest];
    const double top = tl_quantile(state->values, state->flood.count, 0.9);
    for (int sixteenths = scale == 0 ? 8 : 9; sixteenths < 14; sixteenths += 2) {
        image.level = top * sixteenths / 16;
        if (flood_from(state, seed, is_above_level, &image))
            return true;
    }
    return false;
}

/* Leaves the indication's pixels in the flood, or gives false if the peak makes none. */
static bool outline(canvas *state, tl_indication peak) {
    if (state->labels[peak.pixel] != 0)
        return false;
    if (state->evidence.envelopes[peak.pixel] > 0)
        return flood_from(state, peak.pixel, is_in_seed_envelope, state);
    if (!stands_clear(state, peak))
        return false;
    restart_flood(state, peak.pixel);
    for (int pass = 0; pass < 3; pass++)
        if (!flood_to_edge(state, peak.scale))
            return false;
    return true;
}

/* A pixel of an envelope competes only with others of it. */
static bool is_peak(const canvas *state, const float *scores, size_t pixel) {
    if (!(scores[pixel] > state->evidence.threshold) || state->labels[pixel] < 0)
        return false;
    const float *envelopes = state->evidence.envelopes;
    const tl_touching near = tl_pixels_touching(pixel, state->flood.rows, state->flood.cols);
    for (size_t n = 0; n < near.count; n++)
        if (scores[near.pixel[n]] > scores[pixel] &&
            (envelopes[pixel] == 0 || envelopes[pixel] == envelopes[near.pixel[n]]))
            return false;
    return true;
}

/* Counts them, and lists them if there is a list. */
static size_t find_peaks(const canvas *state, tl_indication *peaks) {
    size_t count = 0;
    for (size_t scale = 0; scale < state->evidence.scores.frames; scale++) {
        const float *scores = tl_stack_frame(state->evidence.scores, scale).data;
        for (size_t pixel = 0; pixel < state->pixels; pixel++)
            if (is_peak(state, scores, pixel)) {
                if (peaks)
                    peaks[count] = (tl_indication){scores[pixel], scale, pixel};
                count++;
            }
    }
    return count;
}

static int strongest_first(const void *first, const void *second) {
    const tl_indication *a = first, *b = second;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    return a->pixel != b->pixel ? (a->pixel > b->pixel) - (a->pixel < b->pixel)
                                : (int)a->scale - (int)b->scale;
}

/* Envelopes take their turn first, then clear peaks, each by scale, and last all faint peaks. */
static size_t turn_of(const canvas *state, tl_indication peak) {
    const size_t scales = state->evidence.scores.frames;
    if (state->evidence.envelopes[peak.pixel] > 0)
        return peak.scale;
    return scales + (peak.score > CLEAR_PEAK * state->evidence.threshold ? peak.scale : scales);
}

/* Labels what it accepts with the peak's place in the list, counted from 1. */
static tl_status outline_peaks(const tl_context *ctx, canvas *state, tl_indications peaks,
                               float *kept) {
    for (size_t turn = 0; turn <= 2 * state->evidence.scores.frames; turn++)
        for (size_t index = 0; index < peaks.count; index++) {
            TL_TRY(tl_poll(ctx));
            if (turn_of(state, peaks.items[index]) != turn || !outline(state, peaks.items[index]))
                continue;
            kept[index] = 1;
            for (size_t n = 0; n < state->flood.count; n++)
                state->labels[state->flood.order[n]] = (float)(index + 1);
        }
    return TL_OK;
}

/* Drops the peaks that were not kept, and closes the gaps in the labels. */
static void renumber(const canvas *state, tl_indications *peaks, float *kept) {
    size_t count = 0;
    for (size_t index = 0; index < peaks->count; index++)
        if (kept[index] > 0) {
            peaks->items[count++] = peaks->items[index];
            kept[index] = (float)count;
        }
    peaks->count = count;
    for (size_t i = 0; i < state->pixels; i++)
        if (state->labels[i] > 0)
            state->labels[i] = kept[(size_t)state->labels[i] - 1];
}

tl_status tl_outline_indications(tl_context *ctx, tl_evidence evidence, float *labels,
                                 tl_indications *found) {
    const size_t pixels = tl_stack_pixels(evidence.scores);
    TL_SCRATCH(ctx, float, values, pixels);
    canvas state = {.evidence = evidence, .pixels = pixels, .labels = labels, .values = values};
    TL_TRY(tl_flood_start(ctx, evidence.scores.rows, evidence.scores.cols, &state.flood));
    memset(state.flood.open, true, pixels * sizeof(bool));
    const size_t count = find_peaks(&state, NULL);
    TL_SCRATCH(ctx, tl_indication, peaks, count + 1);
    TL_SCRATCH(ctx, float, kept, count + 1);
    memset(kept, 0, count * sizeof(float));
    find_peaks(&state, peaks);
    qsort(peaks, count, sizeof *peaks, strongest_first);
    *found = (tl_indications){peaks, tl_size_min(count, TL_MAX_LABEL)};
    TL_TRY(outline_peaks(ctx, &state, *found, kept));
    renumber(&state, found, kept);
    return TL_OK;
}
