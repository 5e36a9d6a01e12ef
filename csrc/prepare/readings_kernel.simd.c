/* Missing values become NaN on loading, and then drop out of every comparison. */
#include "prepare/readings_kernel.h"

#include "base/size.h"
#include "base/vector.h"

/* Sums and counts stay in float32 for this many values only. */
enum { RUN = 32 * TL_LANES };

TL_INLINE tl_vector magnitude(tl_vector x) {
    return (tl_vector)((tl_mask)x & INT32_MAX);
}

TL_INLINE tl_vector or_zero(tl_mask where, tl_vector x) {
    return (tl_vector)(where & (tl_mask)x);
}

TL_INLINE tl_vector ones(tl_mask where) {
    return or_zero(where, tl_splat(1));
}

/* `left` values remain; lanes past them are NaN. */
TL_INLINE tl_vector load_some(const float *from, size_t left) {
    if (left >= TL_LANES)
        return tl_load(from);
    float padded[TL_LANES];
    for (size_t lane = 0; lane < TL_LANES; lane++)
        padded[lane] = lane < left ? from[lane] : NAN;
    return tl_load(padded);
}

TL_INLINE void store_some(float *to, size_t left, tl_vector x) {
    if (left >= TL_LANES)
        tl_store(to, x);
    else
        for (size_t lane = 0; lane < left; lane++)
            to[lane] = x[lane];
}

TL_INLINE tl_vector load_readings(const float *from, size_t left) {
    const tl_vector x = load_some(from, left);
    return tl_select(magnitude(x) < TL_LARGEST_READING, x, tl_splat(NAN));
}

TL_INLINE tl_mask is_present(tl_vector x) {
    return x < INFINITY;
}

static float highest_below(const float *lanes, size_t count, float limit) {
    float highest = -INFINITY;
    for (size_t lane = 0; lane < count; lane++)
        highest = lanes[lane] < limit && lanes[lane] > highest ? lanes[lane] : highest;
    return highest;
}

/* Sets the extremes, and gives the next highest value after `high`. */
static float find_extremes(const float *frame, const float *bad_pixels, size_t pixels,
                           tl_level *level) {
    tl_vector low = tl_splat(INFINITY), high = -low, next = -low;
    for (size_t i = 0; i < pixels; i += TL_LANES) {
        tl_fetch_ahead(frame, i + 2 * RUN);
        const tl_vector x =
            load_readings(frame + i, pixels - i) + load_some(bad_pixels + i, pixels - i);
        next = tl_select(x > high, high, tl_select((x < high) & (x > next), x, next));
        high = tl_max(x, high);
        low = tl_min(x, low);
    }
    float lanes[2 * TL_LANES];
    tl_store(lanes, -low);
    level->low = -highest_below(lanes, TL_LANES, INFINITY);
    tl_store(lanes, high);
    tl_store(lanes + TL_LANES, next);
    level->high = highest_below(lanes, TL_LANES, INFINITY);
    return highest_below(lanes, sizeof lanes / sizeof *lanes, (float)level->high);
}

static tl_level level(const float *frame, const float *before, const float *bad_pixels,
                      size_t pixels, float ceiling) {
    tl_level found = {0};
    const float next = find_extremes(frame, bad_pixels, pixels, &found), high = (float)found.high;
    for (size_t first = 0; first < pixels; first += RUN) {
        tl_vector readings = {0}, sum = {0}, change = {0};
        tl_vector at_high = {0}, at_next = {0}, at_ceiling = {0};
        for (size_t i = first; i < tl_size_min(pixels, first + RUN); i += TL_LANES) {
            const size_t left = pixels - i;
            const tl_vector x = load_readings(frame + i, left) + load_some(bad_pixels + i, left);
            const tl_vector step = magnitude(x - load_readings(before + i, left));
            readings += ones(is_present(x));
            sum += or_zero(is_present(x), x);
            change += or_zero(is_present(step), step);
            at_high += ones(x == high);
            at_next += ones(x == next);
            at_ceiling += ones(x >= ceiling);
        }
        found.readings += (size_t)tl_sum_lanes(readings);
        found.mean += tl_sum_lanes(sum);
        found.change += tl_sum_lanes(change);
        found.at_high += (size_t)tl_sum_lanes(at_high);
        found.at_next += (size_t)tl_sum_lanes(at_next);
        found.at_ceiling += (size_t)tl_sum_lanes(at_ceiling);
    }
    if (found.readings == 0)
        return (tl_level){0};
    found.mean /= (double)found.readings;
    found.change /= (double)found.readings;
    return found;
}

static void extend_history(const float *frame, const float *before, const float *after,
                           tl_history history, size_t first, size_t count) {
    for (size_t i = first; i < first + count; i += TL_LANES) {
        const size_t left = first + count - i;
        tl_fetch_ahead(after, i);
        const tl_vector x = load_readings(frame + i, left);
        const tl_vector step = magnitude(x - load_readings(before + i, left));
        const tl_vector finest = load_some(history.finest_step + i, left);
        const tl_vector missing = load_some(history.missing + i, left);
        store_some(history.low + i, left, tl_min(x, load_some(history.low + i, left)));
        store_some(history.high + i, left, tl_max(x, load_some(history.high + i, left)));
        store_some(history.finest_step + i, left,
                   tl_select(step > 0, tl_min(step, finest), finest));
        store_some(history.missing + i, left, tl_select(is_present(x), missing, tl_splat(1)));
    }
}

const tl_readings_kernels TL_SIMD_BUILD(tl_readings_table) = {level, extend_history};
