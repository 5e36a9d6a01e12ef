#include "base/elementwise.h"

#include <math.h>

#include "base/items.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/size.h"

/* Items: a few chunks stay in the first-level cache, and a task is worth handing to a thread. */
enum { CHUNK = 4096, TASK = 8 * CHUNK };

typedef union {
    float narrow[CHUNK];
    double wide[CHUNK];
} chunk_room;

typedef struct elementwise_job {
    void (*work)(const struct elementwise_job *job, size_t chunk);
    int operation;
    const tl_tensor *condition, *a, *b, *out;
    uint64_t seed;
    double (*draw)(tl_random *random);
} elementwise_job;

static size_t chunk_length(const tl_tensor *t, size_t chunk) {
    return tl_size_min(CHUNK, tl_shape_count(t->shape) - chunk * CHUNK);
}

static size_t chunk_count(const tl_tensor *t) {
    return tl_size_blocks(tl_shape_count(t->shape), CHUNK);
}

static void run_task(void *argument, size_t task, size_t worker) {
    (void)worker;
    const elementwise_job *job = argument;
    const size_t end = tl_size_min(chunk_count(job->out), (task + 1) * (TASK / CHUNK));
    for (size_t chunk = task * (TASK / CHUNK); chunk < end; chunk++)
        job->work(job, chunk);
}

static tl_status run(tl_context *ctx, elementwise_job job) {
    return tl_parallel(ctx, tl_size_blocks(tl_shape_count(job.out->shape), TASK), run_task, &job);
}

/* An operand's chunk in the type of the output. */
static const void *operand(const elementwise_job *job, const tl_tensor *t, size_t chunk,
                           chunk_room *room) {
    return tl_tensor_items(t, chunk * CHUNK, chunk_length(t, chunk), job->out->dtype, room);
}

static void *result(const elementwise_job *job, size_t chunk) {
    return (char *)job->out->data + chunk * CHUNK * tl_dtype_size(job->out->dtype);
}

static void copy_chunk(const elementwise_job *job, size_t chunk) {
    const size_t length = chunk_length(job->out, chunk);
    if (tl_tensor_copy_runs(job->a, job->out, chunk * CHUNK, length))
        return;
    double x[CHUNK];
    tl_tensor_read(job->a, chunk * CHUNK, length, x);
    tl_tensor_write(job->out, chunk * CHUNK, length, x);
}

static void map_chunk(const elementwise_job *job, size_t chunk) {
    chunk_room x;
    tl_items()->map(job->operation, job->out->dtype, operand(job, job->a, chunk, &x),
                    result(job, chunk), chunk_length(job->out, chunk));
}

tl_status tl_tensor_map(tl_context *ctx, tl_unary operation, const tl_tensor *x,
                        const tl_tensor *out) {
    return run(ctx, (elementwise_job){.work = operation == TL_COPY ? copy_chunk : map_chunk,
                                      .operation = operation,
                                      .a = x,
                                      .out = out});
}

static void combine_chunk(const elementwise_job *job, size_t chunk) {
    chunk_room a, b;
    tl_items()->combine(job->operation, job->out->dtype, operand(job, job->a, chunk, &a),
                        operand(job, job->b, chunk, &b), result(job, chunk),
                        chunk_length(job->out, chunk));
}

tl_status tl_tensor_combine(tl_context *ctx, tl_binary operation, const tl_tensor *a,
                            const tl_tensor *b, const tl_tensor *out) {
    return run(ctx, (elementwise_job){
                        .work = combine_chunk, .operation = operation, .a = a, .b = b, .out = out});
}

static void where_chunk(const elementwise_job *job, size_t chunk) {
    const size_t length = chunk_length(job->out, chunk);
    chunk_room rooms[3];
    const void *condition = operand(job, job->condition, chunk, &rooms[0]);
    if (job->condition->dtype == TL_FLOAT64 && job->out->dtype == TL_FLOAT32) {
        /* Rounding would make 0 of the least values. */
        tl_tensor_read(job->condition, chunk * CHUNK, length, rooms[1].wide);
        for (size_t i = 0; i < length; i++)
            rooms[0].narrow[i] = (float)(rooms[1].wide[i] != 0);
    }
    tl_items()->where(job->out->dtype, condition, operand(job, job->a, chunk, &rooms[1]),
                      operand(job, job->b, chunk, &rooms[2]), result(job, chunk), length);
}

tl_status tl_tensor_where(tl_context *ctx, const tl_tensor *condition, const tl_tensor *a,
                          const tl_tensor *b, const tl_tensor *out) {
    return run(ctx, (elementwise_job){
                        .work = where_chunk, .condition = condition, .a = a, .b = b, .out = out});
}

static void fill_random_chunk(const elementwise_job *job, size_t chunk) {
    const size_t length = chunk_length(job->out, chunk);
    tl_random random = tl_random_start(job->seed, chunk);
    double x[CHUNK];
    for (size_t i = 0; i < length; i++)
        x[i] = job->draw(&random);
    tl_tensor_write(job->out, chunk * CHUNK, length, x);
}

tl_status tl_tensor_fill_normal(tl_context *ctx, uint64_t seed, const tl_tensor *out) {
    return run(ctx,
               (elementwise_job){
                   .work = fill_random_chunk, .out = out, .seed = seed, .draw = tl_random_normal});
}

/* With only the 24 bits that float32 holds, since more could round up to 1. */
static double narrow_uniform(tl_random *random) {
    return floor(tl_random_uniform(random) * 0x1p24) * 0x1p-24;
}

tl_status tl_tensor_fill_uniform(tl_context *ctx, uint64_t seed, const tl_tensor *out) {
    elementwise_job job = {.work = fill_random_chunk, .out = out, .seed = seed};
    job.draw = out->dtype == TL_FLOAT32 ? narrow_uniform : tl_random_uniform;
    return run(ctx, job);
}

/* The indices of an item along each axis, counted from 1 as in Lua. */
static tl_shape position_of(tl_shape shape, size_t item) {
    tl_shape position = shape;
    for (size_t axis = shape.rank; axis-- > 0; item /= shape.extent[axis])
        position.extent[axis] = item % shape.extent[axis] + 1;
    return position;
}

/* It has no early exit, so that it is vectorised. */
static bool all_finite(const float *x, size_t count) {
    int finite = 1;
    for (size_t i = 0; i < count; i++)
        finite &= x[i] * 0 == 0;
    return finite;
}

tl_status tl_tensor_require_finite(tl_context *ctx, const tl_tensor *t, const char *name) {
    const bool dense_floats = t->dtype == TL_FLOAT32 && tl_tensor_is_dense(t);
    double x[CHUNK];
    for (size_t chunk = 0; chunk < chunk_count(t); chunk++) {
        TL_TRY(tl_poll(ctx));
        const size_t length = chunk_length(t, chunk);
        if (dense_floats && all_finite((const float *)t->data + chunk * CHUNK, length))
            continue;
        tl_tensor_read(t, chunk * CHUNK, length, x);
        for (size_t i = 0; i < length; i++)
            if (!isfinite(x[i]))
                return TL_FAIL(ctx, "%s must be finite, got %s at %s", name,
                               isnan(x[i]) ? "NaN" : "infinity",
                               tl_shape_text(position_of(t->shape, chunk * CHUNK + i)).text);
    }
    return TL_OK;
}
