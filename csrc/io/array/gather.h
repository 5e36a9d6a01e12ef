/* Fills a selection from an array, in whatever order the file has its axes. The file is read once,
 * from front to back, and only a few planes are held at a time. */
#pragma once

#include "io/array/cube.h"

/* The values that an array's whole numbers stand for, counted from 0. */
typedef struct {
    const double *values; /* NULL if they stand for themselves */
    size_t count;
} tl_lookup_table;

tl_status tl_gather_frames(tl_context *ctx, tl_array_source source, const tl_variable *variable,
                           const tl_cube *cube, tl_lookup_table table,
                           const tl_selection *selection);
