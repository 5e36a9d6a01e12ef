#include "base/reduce.h"

#include <math.h>

#include "base/items.h"
#include "base/parallel.h"
#include "base/size.h"

/* In items. A run is reduced in WAYS interleaved parts, which vectors take side by side. */
enum { CHUNK = 2048, WAYS = 64 };

static double start_of(tl_reduction reduction) {
    return reduction == TL_MIN ? INFINITY : reduction == TL_MAX ? -INFINITY : 0;
}

/* These take two passes, the first for the mean, so as to lose no digits. */
static bool is_about_mean(tl_reduction reduction) {
    return reduction == TL_STD || reduction == TL_VARIANCE;
}

static double finish(tl_reduction reduction, double folded, size_t count) {
    if (reduction == TL_STD)
        return sqrt(folded / (double)count);
    return reduction == TL_MEAN || reduction == TL_VARIANCE ? folded / (double)count : folded;
}

/* Joins the parts pair by pair, which also limits the rounding error of long sums. */
static double join(tl_reduction reduction, double *parts, size_t count) {
    for (; count > 1; count -= count / 2)
        tl_items()->fold(is_about_mean(reduction) ? TL_SUM : reduction, TL_FLOAT64,
                         parts + count - count / 2, NULL, parts, count / 2);
    return parts[0];
}

static double fold_chunk(tl_reduction reduction, const tl_tensor *t, size_t first, size_t count,
                         double mean) {
    const size_t ways = tl_size_min(WAYS, count);
    double room[CHUNK], parts[WAYS], means[WAYS];
    for (size_t way = 0; way < ways; way++) {
        parts[way] = start_of(reduction);
        means[way] = mean;
    }
    const char *x = tl_tensor_items(t, first, count, t->dtype, room);
    for (size_t done = 0; done < count; done += ways)
        tl_items()->fold(reduction, t->dtype, x + done * tl_dtype_size(t->dtype), means, parts,
                         tl_size_min(ways, count - done));
    return join(reduction, parts, ways);
}

/* Reduces the items first .. first+count-1. */
static double fold_run(const tl_context *ctx, tl_reduction reduction, const tl_tensor *t,
                       size_t first, size_t count, double mean) {
    double total = start_of(reduction);
    for (size_t done = 0; done < count && tl_poll(ctx) == TL_OK; done += CHUNK) {
        const size_t length = tl_size_min(CHUNK, count - done);
        total = join(reduction,
                     (double[]){total, fold_chunk(reduction, t, first + done, length, mean)}, 2);
    }
    return finish(reduction, total, count);
}

static double reduce_run(const tl_context *ctx, tl_reduction reduction, const tl_tensor *t,
                         size_t first, size_t count) {
    const double mean = is_about_mean(reduction) ? fold_run(ctx, TL_MEAN, t, first, count, 0) : 0;
    return fold_run(ctx, reduction, t, first, count, mean);
}

tl_status tl_tensor_reduce(tl_context *ctx, tl_reduction reduction, const tl_tensor *t,
                           double *result) {
    *result = reduce_run(ctx, reduction, t, 0, tl_shape_count(t->shape));
    return tl_poll(ctx);
}

typedef struct {
    const tl_context *ctx;
    tl_reduction reduction;
    const tl_tensor *t, *out;
    size_t axis;
} axis_job;

/* Folds `length` neighbouring outputs at once, slice by slice, so that memory is read in order. */
static void fold_slices(const axis_job *job, tl_reduction reduction, size_t first, size_t length,
                        const double *means, double *results) {
    const size_t slices = job->t->shape.extent[job->axis];
    double room[CHUNK];
    for (size_t i = 0; i < length; i++)
        results[i] = start_of(reduction);
    for (size_t index = 0; index < slices && tl_poll(job->ctx) == TL_OK; index++) {
        const tl_tensor slice = tl_tensor_select(job->t, job->axis, index);
        const void *x = tl_tensor_items(&slice, first, length, slice.dtype, room);
        tl_items()->fold(reduction, slice.dtype, x, means, results, length);
    }
    for (size_t i = 0; i < length; i++)
        results[i] = finish(reduction, results[i], slices);
}

static void reduce_chunk(void *argument, size_t chunk, size_t worker) {
    (void)worker;
    const axis_job *job = argument;
    const size_t first = chunk * CHUNK, along = job->t->shape.extent[job->axis];
    const size_t length = tl_size_min(CHUNK, tl_shape_count(job->out->shape) - first);
    double results[CHUNK], means[CHUNK];
    if (job->axis + 1 == job->t->shape.rank) {
        for (size_t i = 0; i < length; i++)
            results[i] = reduce_run(job->ctx, job->reduction, job->t, (first + i) * along, along);
    } else {
        if (is_about_mean(job->reduction))
            fold_slices(job, TL_MEAN, first, length, NULL, means);
        fold_slices(job, job->reduction, first, length, means, results);
    }
    tl_tensor_write(job->out, first, length, results);
}

tl_status tl_tensor_reduce_axis(tl_context *ctx, tl_reduction reduction, const tl_tensor *t,
                                size_t axis, const tl_tensor *out) {
    axis_job job = {ctx, reduction, t, out, axis};
    return tl_parallel(ctx, tl_size_blocks(tl_shape_count(out->shape), CHUNK), reduce_chunk, &job);
}
