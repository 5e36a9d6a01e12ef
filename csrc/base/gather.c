#include "base/gather.h"

#include <math.h>
#include <string.h>

#include "base/size.h"

tl_status tl_tensor_take(tl_context *ctx, const tl_tensor *t, size_t axis, const double *places,
                         const tl_tensor *out) {
    const size_t length = t->shape.extent[axis], count = out->shape.extent[axis];
    for (size_t k = 0; k < count; k++)
        if (!(places[k] >= 1 && places[k] <= (double)length) || places[k] != floor(places[k]))
            return TL_FAIL(ctx, "the indices must be integers from 1 to %zu, got %.15g", length,
                           places[k]);
    const size_t slice_bytes = t->stride[axis] * tl_dtype_size(t->dtype);
    const size_t blocks = tl_shape_count(t->shape) / (length * t->stride[axis]);
    const char *from = t->data;
    char *to = out->data;
    for (size_t block = 0; block < blocks; block++, from += length * slice_bytes)
        for (size_t k = 0; k < count; k++, to += slice_bytes) {
            const char *slice = from + (size_t)((ptrdiff_t)places[k] - 1) * slice_bytes;
            if (slice_bytes == sizeof(float)) { /* with a constant size, it is no call */
                memcpy(to, slice, sizeof(float));
            } else {
                memcpy(to, slice, slice_bytes);
                TL_TRY(tl_poll(ctx));
            }
        }
    return TL_OK;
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
