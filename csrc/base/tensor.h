/* A strided view of float32 or float64 numbers. It owns nothing, and is never empty: the rank and
 * every extent are at least 1. Axes and indices count from 0 here, and from 1 in Lua. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum { TL_FLOAT32, TL_FLOAT64 } tl_dtype;

enum { TL_MAX_RANK = 8 };

typedef struct {
    size_t rank;
    size_t extent[TL_MAX_RANK];
} tl_shape;

/* TL_SHAPE(frames, rows, cols) */
#define TL_SHAPE(...) ((tl_shape){sizeof((size_t[]){__VA_ARGS__}) / sizeof(size_t), {__VA_ARGS__}})

typedef struct {
    void *data;
    tl_dtype dtype;
    tl_shape shape;
    size_t stride[TL_MAX_RANK]; /* in items; 0 repeats an item along a broadcast axis */
} tl_tensor;

/* "[2, 3]", for messages: tl_shape_text(shape).text */
typedef struct {
    char text[TL_MAX_RANK * 22 + 1];
} tl_shape_name;
tl_shape_name tl_shape_text(tl_shape shape);

/* The number of items; SIZE_MAX if that overflows. */
size_t tl_shape_count(tl_shape shape);
bool tl_shape_equal(tl_shape a, tl_shape b);

/* NumPy's rule. False if the shapes do not go together. */
bool tl_shape_broadcast(tl_shape a, tl_shape b, tl_shape *both);

static inline size_t tl_dtype_size(tl_dtype dtype) {
    return dtype == TL_FLOAT32 ? sizeof(float) : sizeof(double);
}

/* A row-major view of data. */
tl_tensor tl_tensor_dense(void *data, tl_dtype dtype, tl_shape shape);
bool tl_tensor_is_dense(const tl_tensor *t);

/* Views of the same data. The caller has checked the arguments. */
tl_tensor tl_tensor_slice(const tl_tensor *t, size_t axis, size_t first, size_t count);
tl_tensor tl_tensor_swap_axes(const tl_tensor *t, size_t a, size_t b);
tl_tensor tl_tensor_move_axis_last(const tl_tensor *t, size_t axis);
tl_tensor tl_tensor_broadcast(const tl_tensor *t, tl_shape shape);
/* One index along an axis, without that axis; of a vector, a vector of one item. */
tl_tensor tl_tensor_select(const tl_tensor *t, size_t axis, size_t index);

/* Items first .. first+count-1 in row-major order, whatever the strides and type. */
void tl_tensor_read(const tl_tensor *t, size_t first, size_t count, double *values);
void tl_tensor_write(const tl_tensor *t, size_t first, size_t count, const double *values);

/* Those items side by side in a type: the tensor's own memory if they lie so there, and otherwise
 * `room`, into which they are copied. */
const void *tl_tensor_items(const tl_tensor *t, size_t first, size_t count, tl_dtype dtype,
                            void *room);

/* Copies those items between tensors of one shape as bytes. That takes one type, and adjacent items
 * along the last axis of both; otherwise it does nothing and returns false. */
bool tl_tensor_copy_runs(const tl_tensor *from, const tl_tensor *to, size_t first, size_t count);
