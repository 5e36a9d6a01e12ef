#include "base/tensor.h"

#include <stdio.h>
#include <string.h>

#include "base/items.h"
#include "base/size.h"

tl_shape_name tl_shape_text(tl_shape shape) {
    tl_shape_name name = {""};
    size_t used = 0;
    for (size_t axis = 0; axis < shape.rank; axis++)
        used += (size_t)snprintf(name.text + used, sizeof name.text - used, "%s%zu%s",
                                 axis == 0 ? "[" : ", ", shape.extent[axis],
                                 axis + 1 == shape.rank ? "]" : "");
    return name;
}

size_t tl_shape_count(tl_shape shape) {
    size_t count = 1;
    for (size_t axis = 0; axis < shape.rank; axis++)
        count = tl_size_mul(count, shape.extent[axis]);
    return count;
}

bool tl_shape_equal(tl_shape a, tl_shape b) {
    bool equal = a.rank == b.rank;
    for (size_t axis = 0; equal && axis < a.rank; axis++)
        equal = a.extent[axis] == b.extent[axis];
    return equal;
}

bool tl_shape_broadcast(tl_shape a, tl_shape b, tl_shape *both) {
    both->rank = tl_size_max(a.rank, b.rank);
    for (size_t back = 1; back <= both->rank; back++) {
        const size_t from_a = back <= a.rank ? a.extent[a.rank - back] : 1;
        const size_t from_b = back <= b.rank ? b.extent[b.rank - back] : 1;
        if (from_a != from_b && from_a != 1 && from_b != 1)
            return false;
        both->extent[both->rank - back] = tl_size_max(from_a, from_b);
    }
    return true;
}

tl_tensor tl_tensor_dense(void *data, tl_dtype dtype, tl_shape shape) {
    tl_tensor t = {.data = data, .dtype = dtype, .shape = shape};
    size_t stride = 1;
    for (size_t axis = shape.rank; axis-- > 0; stride *= shape.extent[axis])
        t.stride[axis] = stride;
    return t;
}

/* Returns how many consecutive items, along the trailing axes, are evenly spaced in memory. *step
 * gets that spacing. */
static size_t even_run(const tl_tensor *t, size_t *step) {
    size_t length = 1;
    *step = 1;
    for (size_t axis = t->shape.rank; axis-- > 0; length *= t->shape.extent[axis]) {
        if (length == 1 && t->shape.extent[axis] > 1)
            *step = t->stride[axis];
        else if (t->shape.extent[axis] > 1 && t->stride[axis] != *step * length)
            break;
    }
    return length;
}

bool tl_tensor_is_dense(const tl_tensor *t) {
    size_t step;
    return even_run(t, &step) == tl_shape_count(t->shape) && step == 1;
}

tl_tensor tl_tensor_slice(const tl_tensor *t, size_t axis, size_t first, size_t count) {
    tl_tensor view = *t;
    view.data = (char *)t->data + first * t->stride[axis] * tl_dtype_size(t->dtype);
    view.shape.extent[axis] = count;
    return view;
}

tl_tensor tl_tensor_swap_axes(const tl_tensor *t, size_t a, size_t b) {
    tl_tensor view = *t;
    view.shape.extent[a] = t->shape.extent[b];
    view.shape.extent[b] = t->shape.extent[a];
    view.stride[a] = t->stride[b];
    view.stride[b] = t->stride[a];
    return view;
}

tl_tensor tl_tensor_move_axis_last(const tl_tensor *t, size_t axis) {
    tl_tensor view = *t;
    for (; axis + 1 < t->shape.rank; axis++)
        view = tl_tensor_swap_axes(&view, axis, axis + 1);
    return view;
}

tl_tensor tl_tensor_broadcast(const tl_tensor *t, tl_shape shape) {
    tl_tensor view = {.data = t->data, .dtype = t->dtype, .shape = shape};
    for (size_t axis = 0; axis < t->shape.rank; axis++)
        if (t->shape.extent[axis] > 1)
            view.stride[shape.rank - t->shape.rank + axis] = t->stride[axis];
    return view;
}

tl_tensor tl_tensor_select(const tl_tensor *t, size_t axis, size_t index) {
    tl_tensor view = tl_tensor_slice(t, axis, index, 1);
    if (view.shape.rank > 1)
        view.shape.rank--;
    for (; axis + 1 < t->shape.rank; axis++) {
        view.shape.extent[axis] = t->shape.extent[axis + 1];
        view.stride[axis] = t->stride[axis + 1];
    }
    return view;
}

static char *address_of(const tl_tensor *t, size_t item) {
    size_t offset = 0;
    for (size_t axis = t->shape.rank; axis-- > 0; item /= t->shape.extent[axis])
        offset += item % t->shape.extent[axis] * t->stride[axis];
    return (char *)t->data + offset * tl_dtype_size(t->dtype);
}

static void read_as(const tl_tensor *t, size_t first, size_t count, tl_dtype dtype, char *values) {
    size_t step;
    const size_t run = even_run(t, &step), end = first + count;
    while (first < end) {
        const size_t length = tl_size_min(end - first, run - first % run);
        tl_items()->convert(address_of(t, first), t->dtype, step, values, dtype, 1, length);
        first += length;
        values += length * tl_dtype_size(dtype);
    }
}

void tl_tensor_read(const tl_tensor *t, size_t first, size_t count, double *values) {
    read_as(t, first, count, TL_FLOAT64, (char *)values);
}

const void *tl_tensor_items(const tl_tensor *t, size_t first, size_t count, tl_dtype dtype,
                            void *room) {
    size_t step;
    const size_t run = even_run(t, &step);
    if (t->dtype == dtype && step == 1 && first % run + count <= run)
        return address_of(t, first);
    read_as(t, first, count, dtype, room);
    return room;
}

void tl_tensor_write(const tl_tensor *t, size_t first, size_t count, const double *values) {
    size_t step;
    const size_t run = even_run(t, &step), end = first + count;
    while (first < end) {
        const size_t length = tl_size_min(end - first, run - first % run);
        tl_items()->convert(values, TL_FLOAT64, 1, address_of(t, first), t->dtype, step, length);
        first += length;
        values += length;
    }
}

bool tl_tensor_copy_runs(const tl_tensor *from, const tl_tensor *to, size_t first, size_t count) {
    size_t from_step, to_step;
    const size_t run = tl_size_min(even_run(from, &from_step), even_run(to, &to_step));
    if (run < 2 || from->dtype != to->dtype || from_step != 1 || to_step != 1 ||
        !tl_shape_equal(from->shape, to->shape))
        return false;
    const size_t size = tl_dtype_size(to->dtype);
    for (const size_t end = first + count; first < end;) {
        const size_t length = tl_size_min(end - first, run - first % run);
        memmove(address_of(to, first), address_of(from, first), length * size);
        first += length;
    }
    return true;
}
