#include "image/bridge.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "image/distance.h"
#include "image/neighbors.h"
#include "image/resample.h"

enum { DIRECTIONS = 24 };

/* A line is also sampled this share of the hole's width beyond each end. */
static const double BEYOND = 0.25;

typedef struct {
    double across, down;
} direction;

static direction direction_of(double angle) {
    return (direction){cos(angle), sin(angle)};
}

typedef struct {
    tl_stack images; /* with the nearest known values in the holes, for sampling */
    const bool *known;
    const float *distances; /* to the nearest known pixel */
    bool has_angle;
    direction along, directions[DIRECTIONS];
    float *filled, *doubt;
    float *samples; /* [threads, 4, frames] */
} bridge_job;

/* The samples of one line: [0] and [1] are its ends, and [2] and [3] lie beyond them. A missing
 * sample repeats another. */
typedef struct {
    double x[4], y[4];
    double share; /* of the second end in the pixel's value */
    int ends;     /* how many are known */
} chord;

/* SIZE_MAX for a point outside the image. */
static size_t pixel_at(const bridge_job *job, double x, double y) {
    const bool inside =
        x >= 0 && y >= 0 && x <= (double)job->images.cols - 1 && y <= (double)job->images.rows - 1;
    /* Truncating the double of a place rounds it as lround would, without a call. */
    return inside ? ((size_t)(int64_t)(2 * y) + 1) / 2 * job->images.cols +
                        ((size_t)(int64_t)(2 * x) + 1) / 2
                  : SIZE_MAX;
}

/* How far it is to a known pixel in one direction, in strides that cannot pass one; or NAN. */
static double march(const bridge_job *job, double x, double y, double across, double down) {
    for (double far = 0;;) {
        const size_t pixel = pixel_at(job, x + far * across, y + far * down);
        if (pixel == SIZE_MAX || job->known[pixel])
            return pixel == SIZE_MAX ? NAN : far;
        far += job->distances[pixel];
    }
}

static chord chord_through(const bridge_job *job, double x, double y, direction way) {
    const double across = way.across, down = way.down;
    double ends[] = {march(job, x, y, across, down), -march(job, x, y, -across, -down)};
    chord line = {.ends = !isnan(ends[0]) + !isnan(ends[1])};
    if (line.ends == 0)
        return line;
    line.share = line.ends == 2 ? ends[0] / (ends[0] - ends[1]) : 0;
    if (line.ends == 1)
        ends[0] = ends[1] = isnan(ends[0]) ? ends[1] : ends[0];
    for (size_t end = 0; end < 2; end++) {
        const double far =
            ends[end] + copysign(BEYOND * (fabs(ends[0]) + fabs(ends[1])), ends[end]);
        const size_t pixel = pixel_at(job, x + far * across, y + far * down);
        const double places[] = {ends[end],
                                 pixel != SIZE_MAX && job->known[pixel] ? far : ends[end]};
        for (size_t k = 0; k < 2; k++) {
            line.x[end + 2 * k] = x + places[k] * across;
            line.y[end + 2 * k] = y + places[k] * down;
        }
    }
    return line;
}

typedef struct {
    float value, range; /* between the line's ends; of all four samples */
} estimate;

/* samples: [4], `stride` apart. */
static estimate interpolate(const chord *line, const float *samples, size_t stride) {
    float least = INFINITY, most = -INFINITY;
    for (size_t k = 0; k < 4; k++) {
        least = samples[k * stride] < least ? samples[k * stride] : least;
        most = samples[k * stride] > most ? samples[k * stride] : most;
    }
    return (estimate){(float)((1 - line->share) * samples[0] + line->share * samples[stride]),
                      most - least};
}

/* samples: [4, images.frames]. */
static void sample_chord(tl_stack images, const chord *line, float *samples) {
    for (size_t k = 0; k < 4; k++)
        tl_sample_images(images, line->x[k], line->y[k], TL_LINEAR, samples + k * images.frames);
}

/* A line with two ends goes before any with one. `own` is the pixel's value in the last image. */
static chord best_chord(const bridge_job *job, double x, double y, double own) {
    chord best = job->has_angle ? chord_through(job, x, y, job->along) : (chord){.ends = 0};
    if (best.ends > 0)
        return best;
    double least = INFINITY;
    const tl_matrix32 last = tl_stack_frame(job->images, job->images.frames - 1);
    for (int way = 0; way < DIRECTIONS; way++) {
        const chord line = chord_through(job, x, y, job->directions[way]);
        if (line.ends == 0 || line.ends < best.ends)
            continue;
        float samples[4];
        sample_chord((tl_stack){last.data, 1, last.rows, last.cols}, &line, samples);
        const estimate found = interpolate(&line, samples, 1);
        const double cost = found.range + fmax(found.value - own, 0);
        if (line.ends > best.ends || cost < least) {
            best = line;
            least = cost;
        }
    }
    return best;
}

static void bridge_row(void *data, size_t y, size_t worker) {
    const bridge_job *job = data;
    const size_t frames = job->images.frames, pixels = tl_stack_pixels(job->images);
    float *samples = job->samples + worker * 4 * frames;
    for (size_t frame = 0; frame < frames; frame++)
        memset(job->doubt + frame * pixels + y * job->images.cols, 0,
               job->images.cols * sizeof *job->doubt);
    for (size_t x = 0, pixel = y * job->images.cols; x < job->images.cols; x++, pixel++) {
        if (job->known[pixel])
            continue;
        const float own = job->filled[(frames - 1) * pixels + pixel];
        const chord line = best_chord(job, (double)x, (double)y, own);
        if (line.ends > 0)
            sample_chord(job->images, &line, samples);
        for (size_t frame = 0, i = pixel; frame < frames; frame++, i += pixels) {
            const estimate found = line.ends > 0 ? interpolate(&line, samples + frame, frames)
                                                 : (estimate){job->images.data[i], 0};
            job->filled[i] = found.value;
            job->doubt[i] = found.range / 2;
        }
    }
}

tl_status tl_bridge_holes(tl_context *ctx, tl_stack images, const float *known, double angle,
                          float *doubt) {
    const size_t pixels = tl_stack_pixels(images);
    TL_SCRATCH(ctx, bool, marks, pixels);
    TL_SCRATCH(ctx, float, distances, pixels);
    TL_SCRATCH(ctx, uint32_t, nearest, pixels);
    TL_SCRATCH(ctx, float, source, tl_size_mul(images.frames, pixels));
    for (size_t pixel = 0; pixel < pixels; pixel++)
        marks[pixel] = known[pixel] > 0;
    TL_TRY(tl_distance_transform(ctx, marks, images.rows, images.cols, distances, nearest));
    if (nearest[0] == TL_NO_PIXEL)
        return TL_FAIL(ctx, "expected a known pixel to fill the holes from, got none");
    for (size_t first = 0; first < images.frames * pixels; first += pixels)
        for (size_t pixel = 0; pixel < pixels; pixel++)
            source[first + pixel] = images.data[first + nearest[pixel]];
    TL_SCRATCH(ctx, float, samples, tl_size_mul(4 * ctx->threads, images.frames));
    bridge_job job = {.images = {source, images.frames, images.rows, images.cols},
                      .known = marks,
                      .distances = distances,
                      .has_angle = !isnan(angle),
                      .along = direction_of(angle),
                      .filled = images.data,
                      .doubt = doubt,
                      .samples = samples};
    for (int way = 0; way < DIRECTIONS; way++)
        job.directions[way] = direction_of(M_PI * way / DIRECTIONS);
    return tl_parallel(ctx, images.rows, bridge_row, &job);
}
