#include "image/openings.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "base/sort.h"
#include "image/neighbors.h"

enum { FETCHED_AHEAD = 12 };

/* The regions above the present level are a forest of pixels, in which each has a parent. A root is
 * its own, and has a node that describes its region. */
#define NOT_YET UINT32_MAX /* the parent of a pixel below the level */
#define KEPT 0x80000000U   /* marks every root whose region is long enough */

typedef struct {
    uint32_t left, right, top, bottom;
    bool anchored;
} node;

typedef struct {
    const tl_context *ctx;
    tl_stack images;
    const float *within, *anchors;
    double length;
    node *nodes;         /* [threads, pixels] */
    uint32_t *parents;   /* [threads, pixels] */
    tl_sort_item *items; /* [threads, 2, pixels] */
} extent_job;

static uint32_t root_of(uint32_t *parents, uint32_t pixel) {
    uint32_t root = pixel;
    while ((parents[root] & ~KEPT) != root)
        root = parents[root];
    while (pixel != root) {
        const uint32_t next = parents[pixel];
        parents[pixel] = root;
        pixel = next;
    }
    return root;
}

/* Joins to a new pixel the neighbouring regions that are still too short. One that is kept stays
 * apart, and so keeps its level (Meijster and Wilkinson, 2002). */
static void add_pixel(const extent_job *job, uint32_t *parents, node *nodes, uint32_t pixel) {
    const uint32_t rows = (uint32_t)job->images.rows, cols = (uint32_t)job->images.cols;
    const uint32_t x = pixel % cols, y = pixel / cols;
    const uint32_t near[] = {y > 0 ? pixel - cols : pixel, pixel - (x > 0), pixel + (x + 1 < cols),
                             y + 1 < rows ? pixel + cols : pixel};
    node own = {x, x, y, y, !job->anchors || job->anchors[pixel] > 0};
    bool kept = false;
    parents[pixel] = pixel;
    for (size_t n = 0; n < sizeof near / sizeof *near; n++) {
        const uint32_t root = parents[near[n]] == NOT_YET ? pixel : root_of(parents, near[n]);
        kept |= parents[root] != root;
        if (root == pixel || parents[root] != root)
            continue;
        const node other = nodes[root];
        parents[root] = pixel;
        own.anchored |= other.anchored;
        own.left = other.left < own.left ? other.left : own.left;
        own.right = other.right > own.right ? other.right : own.right;
        own.top = other.top < own.top ? other.top : own.top;
        own.bottom = other.bottom > own.bottom ? other.bottom : own.bottom;
    }
    const size_t extent = 1 + tl_size_max(own.right - own.left, own.bottom - own.top);
    if (kept || (own.anchored && (double)extent >= job->length))
        parents[pixel] |= KEPT;
    else
        nodes[pixel] = own;
}

static void open_image_by_extent(void *data, size_t frame, size_t worker) {
    const extent_job *job = data;
    const size_t pixels = tl_stack_pixels(job->images);
    float *image = tl_stack_frame(job->images, frame).data;
    uint32_t *parents = job->parents + worker * pixels;
    tl_sort_item *order = job->items + 2 * worker * pixels;
    size_t count = 0;
    for (size_t pixel = 0; pixel < pixels; pixel++) {
        parents[pixel] = NOT_YET;
        if (job->within[pixel] > 0)
            order[count++] = (tl_sort_item){-image[pixel], pixel};
    }
    if (count == 0 || tl_sort(job->ctx, order, count, order + pixels) != TL_OK)
        return;
    for (size_t k = 0; k < count; k++) {
        /* Pixels come from all over the image, so those round a later one are fetched now. */
        const size_t later = order[tl_size_min(k + FETCHED_AHEAD, count - 1)].index;
        __builtin_prefetch(&parents[later - tl_size_min(later, job->images.cols)]);
        __builtin_prefetch(&parents[later]);
        __builtin_prefetch(&parents[tl_size_min(later + job->images.cols, pixels - 1)]);
        add_pixel(job, parents, job->nodes + worker * pixels, (uint32_t)order[k].index);
    }
    for (size_t k = count; k-- > 0;) /* a parent came later, so it has its level by now */
        image[order[k].index] = image[parents[order[k].index] & ~KEPT];
}

tl_status tl_open_by_extent(tl_context *ctx, tl_stack images, const float *within,
                            const float *anchors, double length) {
    TL_TRY(tl_require_indexable(ctx, images.rows, images.cols));
    const size_t room = tl_size_mul(ctx->threads, tl_stack_pixels(images));
    TL_SCRATCH(ctx, node, nodes, room);
    TL_SCRATCH(ctx, uint32_t, parents, room);
    TL_SCRATCH(ctx, tl_sort_item, items, tl_size_mul(2, room));
    extent_job job = {ctx, images, within, anchors, length, nodes, parents, items};
    return tl_parallel(ctx, images.frames, open_image_by_extent, &job);
}

/* Lines run along the axis that they are nearer to, and rise by `slope` across it with each step.
 * There is one for each pixel across, and samples lie between two pixels. */
typedef struct {
    tl_stack images;
    const float *within;
    size_t steps, across, step_stride, across_stride, window;
    double slope;
    float *room; /* [threads, pixels + 4 (steps + 2 window)] */
} line_job;

/* out[i] = the least of the `window` values from in[i] on, for all i where they exist, by running
 * minima from either end of blocks of that length (van Herk, 1992). `in` is overwritten. */
static void erode_line(float *in, size_t count, size_t window, float *out) {
    assert(window > 0);
    for (size_t i = count; i-- > 0;)
        out[i] = (i + 1) % window == 0 || i + 1 == count || in[i] < out[i + 1] ? in[i] : out[i + 1];
    for (size_t i = 1; i < count; i++)
        in[i] = i % window == 0 || in[i] < in[i - 1] ? in[i] : in[i - 1];
    for (size_t i = 0; i + window <= count; i++)
        out[i] = out[i] < in[i + window - 1] ? out[i] : in[i + window - 1];
}

/* False where the line does not run between two pixels that take part. */
static bool locate(const line_job *job, double start, size_t step, size_t *pixel, float *share) {
    const double place = start + job->slope * (double)step;
    if (!(place >= 0 && place <= (double)job->across - 1))
        return false;
    const size_t below = tl_size_min((size_t)place, job->across - 2);
    *pixel = step * job->step_stride + below * job->across_stride;
    *share = (float)(place - (double)below);
    return job->within[*pixel] > 0 && job->within[*pixel + job->across_stride] > 0;
}

/* Takes from the image what stands above the opening of one line of `original`. */
static void open_line(const line_job *job, const float *original, double start, float *room,
                      float *image) {
    const size_t pad = job->window - 1, count = job->steps + 2 * pad, next = job->across_stride;
    float *samples = room, *copy = room + count, *eroded = copy + count, *opened = eroded + count;
    size_t pixel = 0;
    float share = 0;
    for (size_t i = 0; i < count; i++)
        copy[i] = samples[i] = i - pad < job->steps && locate(job, start, i - pad, &pixel, &share)
                                   ? (1 - share) * original[pixel] + share * original[pixel + next]
                                   : INFINITY;
    erode_line(copy, count, job->window, eroded);
    for (size_t i = 0; i < count - pad; i++)
        eroded[i] = -eroded[i];
    erode_line(eroded, count - pad, job->window, opened);
    for (size_t step = 0; step < job->steps; step++)
        if (locate(job, start, step, &pixel, &share)) {
            const float peak = samples[pad + step] + opened[step];
            image[pixel] -= (1 - share) * peak;
            image[pixel + next] -= share * peak;
        }
}

static size_t line_room(const line_job *job) {
    return tl_stack_pixels(job->images) + 4 * (job->steps + 2 * job->window);
}

static void open_image_along(void *data, size_t frame, size_t worker) {
    const line_job *job = data;
    const size_t pixels = tl_stack_pixels(job->images);
    float *image = tl_stack_frame(job->images, frame).data;
    float *original = job->room + worker * line_room(job);
    memcpy(original, image, pixels * sizeof(float));
    const double rise = job->slope * (double)job->steps, first = floor(fmin(-rise, 0));
    for (size_t line = 0; line <= job->across + (size_t)fabs(rise) + 1; line++)
        open_line(job, original, first + (double)line, original + pixels, image);
}

tl_status tl_open_along(tl_context *ctx, tl_stack images, const float *within, double angle,
                        double length) {
    const bool level = fabs(cos(angle)) >= fabs(sin(angle));
    line_job job = {.images = images,
                    .within = within,
                    .steps = level ? images.cols : images.rows,
                    .across = level ? images.rows : images.cols,
                    .step_stride = level ? 1 : images.cols,
                    .across_stride = level ? images.cols : 1,
                    .slope = level ? tan(angle) : cos(angle) / sin(angle)};
    job.window = (size_t)fmin(fmax(length / hypot(1, job.slope), 1), (double)job.steps);
    if (job.across < 2)
        return TL_OK;
    TL_SCRATCH(ctx, float, room, tl_size_mul(ctx->threads, line_room(&job)));
    job.room = room;
    return tl_parallel(ctx, images.frames, open_image_along, &job);
}
