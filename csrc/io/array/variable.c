#include "io/array/variable.h"

#include <string.h>

#include "base/size.h"

const char *tl_variable_leaf(const tl_variable *variable) {
    const char *leaf = variable->name;
    while (strpbrk(leaf, "./"))
        leaf = strpbrk(leaf, "./") + 1;
    return leaf;
}

size_t tl_long_axes(tl_shape shape) {
    size_t count = 0;
    for (size_t axis = 0; axis < shape.rank; axis++)
        count += shape.extent[axis] > 1;
    return count;
}

/* The first of the planes, and as many of the others as lie with it along one axis. */
static tl_slab first_slab(const tl_variable *variable, tl_planes planes) {
    const tl_shape shape = variable->shape;
    tl_slab slab = {.planes = 1};
    size_t spanned = 1, position = planes.first;
    bool runs = planes.count > 1;
    for (size_t i = 0; i < shape.rank; i++) {
        const size_t axis = variable->column_major ? i : shape.rank - 1 - i;
        const size_t extent = shape.extent[axis];
        slab.stride[axis] = slab.count[axis] = 1;
        if (spanned < planes.items) {
            slab.count[axis] = extent;
            spanned *= extent;
            continue;
        }
        slab.start[axis] = position % extent;
        position /= extent;
        if (runs && extent > 1) {
            const size_t room = tl_size_blocks(extent - slab.start[axis], planes.step);
            slab.planes = slab.count[axis] = tl_size_min(planes.count, room);
            slab.stride[axis] = slab.planes > 1 ? planes.step : 1;
            runs = false;
        }
    }
    return slab;
}

tl_status tl_read_in_slabs(tl_context *ctx, const tl_variable *variable, tl_planes planes,
                           size_t thickness, tl_slab_reader *read, void *state,
                           tl_plane_sink sink) {
    const size_t plane_bytes = tl_size_mul(planes.items, variable->type.size);
    thickness = tl_size_min(thickness, planes.count);
    TL_SCRATCH(ctx, unsigned char, bytes, tl_size_mul(thickness, plane_bytes));
    while (planes.count > 0) {
        tl_planes next = planes;
        next.count = tl_size_min(thickness, planes.count);
        const tl_slab slab = first_slab(variable, next);
        TL_TRY(read(ctx, state, &slab, bytes));
        for (size_t i = 0; i < slab.planes; i++)
            TL_TRY(sink.take(ctx, sink.state, bytes + i * plane_bytes));
        planes.first += slab.planes * planes.step;
        planes.count -= slab.planes;
    }
    return TL_OK;
}
