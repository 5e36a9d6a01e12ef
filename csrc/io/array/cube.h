/* Which axes of an array are its frames, rows and columns. */
#pragma once

#include "io/array/variable.h"

typedef enum { TL_FRAMES, TL_ROWS, TL_COLS } tl_role;

/* An array as three axes, in the order of the file: the slowest first. */
typedef struct {
    size_t extent[3];
    size_t place[3]; /* of each tl_role among them */
    /* In Fortran order, the axes that together make the frames, if there are several. */
    tl_shape frame_axes;
} tl_cube;

/* Settles the axes, and fills in the description's sizes and type. The frames lie along
 * options->frame_axis; else along the only axis that is as long as `time_count`, the number of
 * times that the file has, or 0; else where custom has them. A plain array, and one with more than
 * three long axes, keeps all its axes. */
tl_status tl_describe_cube(tl_context *ctx, const tl_variable *variable, size_t time_count,
                           const tl_read_options *options, tl_description *description,
                           tl_cube *cube);

/* Whether the frames lie one after another in the file, each row by row. */
static inline bool tl_cube_is_plain(const tl_cube *cube) {
    return cube->place[TL_FRAMES] == 0 && cube->place[TL_ROWS] == 1;
}
