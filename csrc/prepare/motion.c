/* Every frame is compared with one early picture of the surface, blurred as far as heat has flowed
 * sideways since. Defects are not in that picture, so their growing contrast is not motion but a
 * misfit, which takes the weight from their tiles. A camera moves all tiles alike, so the error of
 * the common shift includes their disagreement. */
#include "prepare/motion.h"

#include <string.h>

#include "base/size.h"
#include "base/statistics.h"
#include "image/resample.h"
#include "prepare/tiles.h"

enum { MOST_BLURS = 16, FEWEST_TILES = 4, NOISE_SAMPLES = 2039, MOST_ROUNDS = 6, REWEIGHTINGS = 8 };
static const double LEAST_BLUR = 0.7, BLUR_RATIO = 1.5; /* pixels; from one blur to the next */

/* An edge between two materials or thicknesses wanders by a share of the blur, so no one tile is
 * trusted to better than this: pixels, and pixels for each pixel of blur. */
static const double TILE_ERROR = 0.03, TILE_WANDER = 0.05;

/* A residual above this many times the noise's variance is structure, which does not average out.
 */
static const double NOISE_MARGIN = 1.3;

static const double MOST_LOPSIDED = 2;
static const double PRESENT_DEVIATIONS = 2.5, OUTLIER_DEVIATIONS = 2;
static const double SETTLED_PX = 0.02, FOLLOWED_VARIANCE = 0.1, CLEAR_LIKENESS = 0.2;

typedef struct {
    tl_context *ctx;
    tl_matrix32 picture, moved; /* the reference; room for a frame that is shifted back */
    const float *measured;
    tl_tiling tiling;
    tl_tiled_reference blurs[MOST_BLURS]; /* each is made when it is first needed */
    int blur;                             /* the one that suits the latest frame */
    tl_tile_fit *fits, *other_fits;       /* [tiles] */
    double likeness;                      /* of the latest frame to the reference */
    double noise;                         /* the variance of the latest frame's white noise */
    double overshoot;                     /* how many times too long a fit's steps have been */
} tracker;

static double sigma_of(int blur) {
    return LEAST_BLUR * pow(BLUR_RATIO, blur);
}

static tl_status fit_tiles(tracker *t, int blur, const float *frame, tl_tile_fit *fits) {
    if (!t->blurs[blur].image.data)
        TL_TRY(tl_tile_reference(t->ctx, t->picture, t->measured, sigma_of(blur), &t->blurs[blur]));
    return tl_fit_tiles(t->ctx, &t->blurs[blur], frame, fits);
}

/* Goes on to the next blur for as long as most tiles fit it better. It never goes back, so what
 * is left of the fixed pattern, which is sharp, cannot take the place of a fading texture. */
static tl_status widen_blur(tracker *t, const float *frame) {
    for (int next = t->blur + 1; next < MOST_BLURS && 2 * sigma_of(next) < (double)t->tiling.side;
         next++) {
        TL_TRY(fit_tiles(t, next, frame, t->other_fits));
        int votes = 0;
        for (size_t tile = 0; tile < t->tiling.count; tile++)
            if (t->fits[tile].usable && t->other_fits[tile].usable)
                votes += t->other_fits[tile].residual < t->fits[tile].residual ? 1 : -1;
        if (votes <= 0)
            break;
        tl_tile_fit *const worse = t->fits;
        t->fits = t->other_fits;
        t->other_fits = worse;
        t->blur = next;
    }
    return TL_OK;
}

static tl_symmetric inverse_of(tl_symmetric m) {
    const double determinant = m.xx * m.yy - m.xy * m.xy;
    return (tl_symmetric){m.yy / determinant, -m.xy / determinant, m.xx / determinant};
}

/* Differences across squares of four pixels cancel stripes, and nearly all of a blurred picture. */
static double white_noise_of(tl_matrix32 frame) {
    float sizes[NOISE_SAMPLES];
    const size_t corners = (frame.rows - 1) * frame.cols - 1;
    for (size_t k = 0; k < NOISE_SAMPLES; k++) {
        const float *at = frame.data + k * corners / NOISE_SAMPLES;
        sizes[k] = fabsf(at[0] - at[1] - at[frame.cols] + at[frame.cols + 1]);
    }
    const size_t count = tl_keep_finite(sizes, NOISE_SAMPLES, sizes);
    return count ? pow(tl_quantile(sizes, count, 0.5) / (2 * 0.6745), 2) : 0;
}

/* The variance of white noise that would disturb a tile's fit as much as its residual does. */
static double disturbance_of(const tracker *t, const tl_tile_fit *fit) {
    const double area = fmax((double)t->tiling.side, 4 * M_PI * pow(sigma_of(t->blur), 2));
    const double structure = fmax(fit->residual - NOISE_MARGIN * t->noise, 0);
    return fmax(t->noise, fit->residual) + structure * area;
}

/* How clearly a tile shows the reference, in deviations. Chance gives either sign. */
static double presence_of(const tracker *t, const tl_tile_fit *fit) {
    return fit->usable ? fit->strength / sqrt(disturbance_of(t, fit)) : 0;
}

/* A straight edge looks the same whether it wanders or the camera moves, so a tile counts in its
 * best direction for little more than in its worst (after Shi and Tomasi, 1994). */
static tl_symmetric without_edge(tl_symmetric m, double variance) {
    const double middle = (m.xx + m.yy) / 2, half_gap = hypot((m.xx - m.yy) / 2, m.xy);
    const double worst = fmax(middle - half_gap, 0),
                 best = fmin(middle + half_gap, MOST_LOPSIDED * worst);
    const double share = half_gap > 0 ? (best - worst) / (2 * half_gap) : 0;
    return (tl_symmetric){(worst + share * (m.xx - worst)) / variance, share * m.xy / variance,
                          (worst + share * (m.yy - worst)) / variance};
}

/* Replaces each tile's information by what it is worth, given its residual and its least error.
 * Returns false unless far more tiles show the reference than show its opposite. */
static bool weigh_tiles(tracker *t) {
    const double least = pow(TILE_ERROR + TILE_WANDER * sigma_of(t->blur), 2);
    size_t present = 0, opposite = 0;
    for (tl_tile_fit *fit = t->fits; fit < t->fits + t->tiling.count; fit++) {
        const double presence = presence_of(t, fit);
        fit->usable = presence > PRESENT_DEVIATIONS;
        present += fit->usable;
        opposite += presence < -PRESENT_DEVIATIONS;
        if (!fit->usable)
            continue;
        const double variance =
            disturbance_of(t, fit) / (1 - pow(PRESENT_DEVIATIONS / presence, 2));
        const tl_symmetric j = without_edge(fit->information, variance);
        /* This is the inverse of (the inverse of j, plus `least` on the diagonal). */
        const double both = least * fmax(j.xx * j.yy - j.xy * j.xy, 0);
        const double divisor = 1 + least * (j.xx + j.yy + both);
        fit->information =
            (tl_symmetric){(j.xx + both) / divisor, j.xy / divisor, (j.yy + both) / divisor};
    }
    return present >= FEWEST_TILES * (1 + opposite);
}

/* The shift on which the tiles agree, by Cauchy's weights, with Huber's sandwich as its error. */
static tl_frame_shift common_shift(tracker *t) {
    const tl_frame_shift unknown = {0, 0, INFINITY, INFINITY};
    tl_frame_shift shift = unknown;
    if (!weigh_tiles(t))
        return unknown;
    for (int round = 0; round < REWEIGHTINGS; round++) {
        tl_symmetric total = {0}, scatter = {0};
        double total_x = 0, total_y = 0;
        for (const tl_tile_fit *fit = t->fits; fit < t->fits + t->tiling.count; fit++) {
            if (!fit->usable)
                continue;
            const tl_symmetric j = fit->information;
            const double x = fit->x - shift.x, y = fit->y - shift.y;
            const double pull_x = j.xx * x + j.xy * y, pull_y = j.xy * x + j.yy * y;
            const double w =
                round ? 1 / (1 + (x * pull_x + y * pull_y) / pow(OUTLIER_DEVIATIONS, 2)) : 1;
            total = (tl_symmetric){total.xx + w * j.xx, total.xy + w * j.xy, total.yy + w * j.yy};
            scatter.xx += w * j.xx + w * w * pull_x * pull_x;
            scatter.xy += w * j.xy + w * w * pull_x * pull_y;
            scatter.yy += w * j.yy + w * w * pull_y * pull_y;
            total_x += w * pull_x;
            total_y += w * pull_y;
        }
        const tl_symmetric c = inverse_of(total);
        shift.x += c.xx * total_x + c.xy * total_y;
        shift.y += c.xy * total_x + c.yy * total_y;
        shift.x_variance =
            c.xx * c.xx * scatter.xx + 2 * c.xx * c.xy * scatter.xy + c.xy * c.xy * scatter.yy;
        shift.y_variance =
            c.xy * c.xy * scatter.xx + 2 * c.xy * c.yy * scatter.xy + c.yy * c.yy * scatter.yy;
    }
    const bool sound = hypot(shift.x, shift.y) < (double)t->tiling.side && shift.x_variance > 0 &&
                       shift.y_variance > 0;
    return sound ? shift : unknown;
}

/* Fits the tiles to the frame as it would be without this shift. moved: that frame. */
static tl_status fit_shifted(tracker *t, tl_matrix32 frame, tl_frame_shift shift,
                             const float **moved) {
    *moved = frame.data;
    if (shift.x != 0 || shift.y != 0) {
        TL_TRY(tl_shift_image(t->ctx, frame, (tl_image_shift){-shift.x, -shift.y, TL_CUBIC, false},
                              t->moved));
        *moved = t->moved.data;
    }
    return fit_tiles(t, t->blur, *moved, t->fits);
}

/* The mean correlation of the tiles with the reference. */
static double likeness(const tracker *t) {
    double sum = 0, usable = 0;
    for (const tl_tile_fit *fit = t->fits; fit < t->fits + t->tiling.count; fit++) {
        if (fit->usable)
            sum +=
                fit->strength / hypot(fit->strength, (double)t->tiling.side * sqrt(fit->residual));
        usable += fit->usable;
    }
    return usable >= FEWEST_TILES ? sum / usable : 0;
}

/* After a knock the slopes no longer point the way, so whole pixels are tried, up to half a tile.
 */
static tl_status search_widely(tracker *t, tl_matrix32 frame, tl_frame_shift *shift) {
    const tl_frame_shift centre = *shift;
    const int stride = (int)fmax(2, sigma_of(t->blur)),
              reach = (int)fmin((double)t->tiling.side / 2 / stride, 8);
    double best = likeness(t);
    for (int y = -reach; y <= reach; y++)
        for (int x = -reach; x <= reach; x++) {
            const tl_frame_shift candidate = {round(centre.x) + x * stride,
                                              round(centre.y) + y * stride, 0, 0};
            const float *moved;
            TL_TRY(fit_shifted(t, frame, candidate, &moved));
            if (likeness(t) > best) {
                best = likeness(t);
                *shift = candidate;
            }
        }
    return TL_OK;
}

/* Where a fine texture lasts beside a coarse one that spreads, the frame is sharper than the
 * blurred reference. The fit's steps are then too long, and may swing ever wider. The secant method
 * tells by how much, from the shift that seemed to be left before a step and after it. */
static double overshoot_of(tl_frame_shift step, tl_frame_shift before, tl_frame_shift after) {
    const double gained = (before.x - after.x) * step.x + (before.y - after.y) * step.y;
    return fmax(gained / (step.x * step.x + step.y * step.y), 1);
}

/* shift: the expected one on entry. follows: whether the latest frame was the one before. */
static tl_status measure_frame(tracker *t, tl_matrix32 frame, bool follows, tl_frame_shift *shift) {
    const float *moved;
    t->noise = white_noise_of(frame);
    TL_TRY(fit_shifted(t, frame, *shift, &moved));
    if (follows && t->likeness > CLEAR_LIKENESS && likeness(t) < t->likeness / 2) {
        TL_TRY(search_widely(t, frame, shift));
        TL_TRY(fit_shifted(t, frame, *shift, &moved));
    }
    TL_TRY(widen_blur(t, moved));
    tl_frame_shift before = {0}, step = {0};
    for (int round = 1;; round++) {
        t->likeness = likeness(t);
        const tl_frame_shift rest = common_shift(t);
        if (round > 1)
            t->overshoot = overshoot_of(step, before, rest);
        before = rest;
        step = (tl_frame_shift){.x = rest.x / t->overshoot, .y = rest.y / t->overshoot};
        *shift = (tl_frame_shift){shift->x + step.x, shift->y + step.y, rest.x_variance,
                                  rest.y_variance};
        const double limit = SETTLED_PX * SETTLED_PX + rest.x_variance + rest.y_variance;
        if (round == MOST_ROUNDS || rest.x * rest.x + rest.y * rest.y < 2 * limit)
            return TL_OK;
        TL_TRY(fit_shifted(t, frame, *shift, &moved));
    }
}

/* The frames of all runs, one run after the other, and how far they have been brought to hand. */
typedef struct {
    const tl_reel *reel;
    tl_frame_list frames;
    size_t next, loaded;
} run_feed;

static tl_status start_feed(tl_context *ctx, const tl_reel *reel, const tl_frame_run *runs,
                            size_t count, run_feed *feed) {
    size_t total = 0;
    for (size_t k = 0; k < count; k++)
        total = tl_size_add(total, runs[k].count);
    TL_SCRATCH(ctx, size_t, frames, total);
    for (size_t k = 0, place = 0; k < count; k++)
        for (size_t frame = runs[k].first; frame < runs[k].first + runs[k].count; frame++)
            frames[place++] = frame;
    *feed = (run_feed){.reel = reel, .frames = {frames, total}};
    return TL_OK;
}

/* The mean of the next run, of `count` frames. mean: [rows, cols]. */
static tl_status take_mean(tl_context *ctx, run_feed *feed, size_t count, float *mean) {
    const size_t pixels = tl_reel_pixels(feed->reel);
    const float share = 1 / (float)count;
    memset(mean, 0, pixels * sizeof *mean);
    for (const size_t end = feed->next + count; feed->next < end; feed->next++) {
        if (feed->next == feed->loaded) {
            const size_t more = tl_size_min(feed->reel->batch, feed->frames.count - feed->next);
            TL_TRY(tl_reel_load(ctx, feed->reel, feed->frames, feed->next, more));
            feed->loaded += more;
        }
        const float *values = tl_reel_at(feed->reel, feed->frames, feed->next);
        for (size_t i = 0; i < pixels; i++)
            mean[i] += share * values[i];
    }
    return TL_OK;
}

static bool are_neighbours(tl_frame_run a, tl_frame_run b) {
    return a.count == 1 && b.count == 1 && (a.first + 1 == b.first || b.first + 1 == a.first);
}

tl_status tl_measure_motion(tl_context *ctx, const tl_reel *reel, tl_matrix32 reference,
                            const tl_frame_run *runs, size_t count, const float *measured,
                            tl_frame_shift *shifts) {
    const tl_tiling tiling = tl_tiling_of(reel->rows, reel->cols);
    TL_SCRATCH(ctx, float, moved, tl_reel_pixels(reel));
    TL_SCRATCH(ctx, float, mean, tl_reel_pixels(reel));
    TL_SCRATCH(ctx, tl_tile_fit, fits, 2 * tiling.count + 1);
    tracker t = {.ctx = ctx,
                 .picture = reference,
                 .moved = {moved, reel->rows, reel->cols},
                 .measured = measured,
                 .tiling = tiling,
                 .overshoot = 1,
                 .fits = fits,
                 .other_fits = fits + tiling.count};
    run_feed feed;
    TL_TRY(start_feed(ctx, reel, runs, count, &feed));
    tl_frame_shift expected = {0, 0, INFINITY, INFINITY};
    for (size_t k = 0; k < count; k++) {
        shifts[k] = expected;
        if (tiling.count < FEWEST_TILES)
            continue;
        const bool follows = k > 0 && are_neighbours(runs[k - 1], runs[k]);
        TL_TRY(take_mean(ctx, &feed, runs[k].count, mean));
        TL_TRY(measure_frame(&t, (tl_matrix32){mean, reel->rows, reel->cols}, follows, &shifts[k]));
        if (shifts[k].x_variance + shifts[k].y_variance < FOLLOWED_VARIANCE)
            expected = shifts[k];
    }
    return TL_OK;
}
