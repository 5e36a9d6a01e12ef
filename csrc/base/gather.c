#include "base/gather.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "base/size.h"

enum { TASK_BYTES = 256 << 10 };

/* The output is slices, `count` from each block of `length` in the input. */
typedef struct {
    const char *from;
    char *to;
    const double *places;
    size_t length, count, slice_bytes, slices, slices_in_task;
} take_job;

static void take_slices(void *argument, size_t task, size_t worker) {
    (void)worker;
    const take_job job = *(take_job *)argument;
    const size_t first = task * job.slices_in_task;
    const size_t end = tl_size_min(first + job.slices_in_task, job.slices);
    for (size_t slice = first; slice < end;) {
        const char *block = job.from + slice / job.count * job.length * job.slice_bytes;
        for (size_t k = slice % job.count; k < job.count && slice < end; k++, slice++) {
            const char *from = block + (size_t)((ptrdiff_t)job.places[k] - 1) * job.slice_bytes;
            if (job.slice_bytes == sizeof(float)) /* with a constant size, it is no call */
                memcpy(job.to + slice * sizeof(float), from, sizeof(float));
            else
                memcpy(job.to + slice * job.slice_bytes, from, job.slice_bytes);
        }
    }
}

tl_status tl_tensor_take(tl_context *ctx, const tl_tensor *t, size_t axis, const double *places,
                         const tl_tensor *out) {
    const size_t length = t->shape.extent[axis], count = out->shape.extent[axis];
    for (size_t k = 0; k < count; k++)
        if (!(places[k] >= 1 && places[k] <= (double)length) || places[k] != floor(places[k]))
            return TL_FAIL(ctx, "the indices must be integers from 1 to %zu, got %.15g", length,
                           places[k]);
    const size_t slice_bytes = t->stride[axis] * tl_dtype_size(t->dtype);
    const size_t blocks = tl_shape_count(t->shape) / (length * t->stride[axis]);
    take_job job = {.from = t->data,
                    .to = out->data,
                    .places = places,
                    .length = length,
                    .count = count,
                    .slice_bytes = slice_bytes,
                    .slices = blocks * count,
                    .slices_in_task = tl_size_blocks(TASK_BYTES, slice_bytes)};
    return tl_parallel(ctx, tl_size_blocks(job.slices, job.slices_in_task), take_slices, &job);
}

tl_status tl_tensor_nonzero(const tl_context *ctx, const tl_tensor *t, double *places,
                            size_t *count) {
    enum { CHUNK = 1024 };
    const size_t total = tl_shape_count(t->shape), room = places ? *count : 0;
    *count = 0;
    for (size_t first = 0; first < total; first += CHUNK) {
        double x[CHUNK];
        const size_t length = tl_size_min(CHUNK, total - first);
        tl_tensor_read(t, first, length, x);
        for (size_t i = 0; i < length; i++) {
            if (*count < room)
                places[*count] = (double)(first + i + 1);
            *count += x[i] != 0;
        }
        TL_TRY(tl_poll(ctx));
    }
    return TL_OK;
}
