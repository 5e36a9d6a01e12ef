#include "io/array/cube.h"

#include <string.h>

#include "base/size.h"

/* Three axes in the order of the printed shape. */
typedef struct {
    size_t extent[3];
    size_t number[3]; /* in that shape, from 1; 0 for an axis that it lacks */
} three_axes;

/* Leaves out axes of length 1, or adds them, where each ecosystem has them. Imaging libraries put
 * the channel last, and MATLAB third. */
static three_axes reduce(const tl_variable *variable) {
    const tl_shape shape = variable->shape;
    bool dropped[TL_MAX_RANK] = {0};
    for (size_t i = 0, left = shape.rank; left > 3; i++) {
        const size_t axis =
            variable->from_matlab ? shape.rank - 1 - i : (i + shape.rank - 1) % shape.rank;
        dropped[axis] = shape.extent[axis] == 1;
        left -= dropped[axis];
    }
    three_axes axes = {.extent = {1, 1, 1}};
    size_t next = variable->from_matlab ? 0 : 3 - tl_size_min(shape.rank, 3);
    for (size_t axis = 0; axis < shape.rank; axis++)
        if (!dropped[axis]) {
            axes.extent[next] = shape.extent[axis];
            axes.number[next++] = axis + 1;
        }
    return axes;
}

/* [rows, cols, channels], as imaging libraries hold one picture. */
static bool is_picture(const tl_variable *variable, size_t channels) {
    enum { SMALLEST_SIDE = 16 };
    const tl_shape shape = variable->shape;
    return shape.rank == 3 && shape.extent[2] == channels &&
           tl_size_min(shape.extent[0], shape.extent[1]) >= SMALLEST_SIDE;
}

static bool is_colour_picture(const tl_variable *variable) {
    return variable->type.kind == TL_UNSIGNED && variable->type.size == 1 &&
           (is_picture(variable, 3) || is_picture(variable, 4));
}

/* Tdata is pyThermoNDT's name for its frames, which it keeps as MATLAB does. */
static size_t customary_axis(const tl_variable *variable) {
    const bool is_tdata = strcmp(tl_variable_leaf(variable), "Tdata") == 0;
    return variable->from_matlab || (is_tdata && variable->shape.rank > 2) ||
                   is_picture(variable, 1)
               ? 2
               : 0;
}

/* How many of the three have this value; `last` gets the last of them. */
static size_t count_equal(const size_t values[3], size_t value, size_t *last) {
    size_t count = 0;
    for (size_t i = 0; i < 3; i++)
        if (values[i] == value) {
            *last = i;
            count++;
        }
    return count;
}

static void assign_roles(const tl_variable *variable, three_axes axes, size_t frames, tl_cube *cube,
                         size_t numbers[3]) {
    const size_t axis_of[3] = {frames, frames == 0 ? 1 : 0, frames == 2 ? 1 : 2};
    for (size_t role = 0; role < 3; role++) {
        cube->place[role] = variable->column_major ? 2 - axis_of[role] : axis_of[role];
        cube->extent[cube->place[role]] = axes.extent[axis_of[role]];
        numbers[role] = axes.number[axis_of[role]];
    }
}

static tl_status find_frames(tl_context *ctx, const tl_variable *variable, size_t time_count,
                             size_t frame_axis, tl_description *description, tl_cube *cube) {
    const three_axes axes = reduce(variable);
    size_t frames = 0, numbers[3];
    if (frame_axis > 0 && count_equal(axes.number, frame_axis, &frames) == 0)
        return TL_FAIL(ctx,
                       "the frames of an array of the shape %s cannot lie along frame_axis = %zu",
                       tl_shape_text(variable->shape).text, frame_axis);
    if (frame_axis == 0 && is_colour_picture(variable))
        return TL_FAIL(ctx,
                       "bytes in the shape %s are a colour picture, and false colours are not "
                       "measurements; save the temperatures or, if these are frames, give "
                       "frame_axis = %zu",
                       tl_shape_text(variable->shape).text, customary_axis(variable) + 1);
    const bool is_stack = tl_long_axes(variable->shape) == 3;
    const bool known =
        frame_axis > 0 || (is_stack && count_equal(axes.extent, time_count, &frames) == 1);
    assign_roles(variable, axes, known ? frames : customary_axis(variable), cube, numbers);
    if (!known && is_stack)
        memcpy(description->assumed_axes, numbers, sizeof numbers);
    return TL_OK;
}

/* MATLAB's further axes come first, in reverse, so that its rows x cols x frames is a stack. */
static tl_shape shape_as_loaded(const tl_variable *variable) {
    tl_shape shape = variable->shape;
    for (size_t axis = 0; variable->from_matlab && axis < shape.rank; axis++)
        shape.extent[axis < 2 ? shape.rank - 2 + axis : shape.rank - 1 - axis] =
            variable->shape.extent[axis];
    return shape;
}

/* All axes but the rows and columns count as frames. */
static void keep_all_axes(const tl_variable *variable, tl_description *description, tl_cube *cube) {
    tl_shape leading = description->shape = shape_as_loaded(variable);
    const size_t cols = leading.extent[--leading.rank];
    const size_t rows = leading.rank > 0 ? leading.extent[--leading.rank] : 1;
    const size_t frames = tl_shape_count(leading);
    if (variable->from_matlab)
        *cube = (tl_cube){.extent = {frames, cols, rows}, .place = {0, 2, 1}};
    else if (variable->column_major)
        *cube = (tl_cube){{cols, rows, frames}, {2, 1, 0}, leading};
    else
        *cube = (tl_cube){.extent = {frames, rows, cols}, .place = {0, 1, 2}};
}

tl_status tl_describe_cube(tl_context *ctx, const tl_variable *variable, size_t time_count,
                           const tl_read_options *options, tl_description *description,
                           tl_cube *cube) {
    *cube = (tl_cube){0};
    description->shape.rank = 0;
    if (options->plain_array || tl_long_axes(variable->shape) > 3 ||
        tl_shape_count(variable->shape) == 0)
        keep_all_axes(variable, description, cube);
    else
        TL_TRY(find_frames(ctx, variable, time_count, options->frame_axis, description, cube));
    description->frames = cube->extent[cube->place[TL_FRAMES]];
    description->rows = cube->extent[cube->place[TL_ROWS]];
    description->cols = cube->extent[cube->place[TL_COLS]];
    description->sequential |= cube->place[TL_FRAMES] != 0;
    description->dtype = tl_sample_fits_float32(variable->type) ? TL_FLOAT32 : TL_FLOAT64;
    return TL_OK;
}
