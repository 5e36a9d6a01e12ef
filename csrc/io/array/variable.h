/* Arrays as NumPy, MATLAB and HDF5 store them: of any shape, and several to a file. */
#pragma once

#include "io/reader.h"

enum { TL_NAME_SIZE = 160 };

/* It holds no pointers, so that a child process can send it. */
typedef struct {
    char name[TL_NAME_SIZE]; /* with the way to it, as in "result.cube" or "Data/Tdata" */
    char flaw[32];           /* such as "complex"; empty for a full array of real numbers */
    char unit[32];
    tl_shape shape; /* as its owners print it */
    tl_sample_type type;
    bool column_major; /* the first axis is the fastest in the file, and not the last */
    bool from_matlab;
    double packing_error; /* the most that lossy packing changed a value */
    size_t place;         /* in the file's list of variables */
} tl_variable;

/* The part of the name after the last dot or slash. */
const char *tl_variable_leaf(const tl_variable *variable);

/* How many of its axes are longer than 1. */
size_t tl_long_axes(tl_shape shape);

/* An array is read in planes, each a run of `items` in the order of the file that spans its fastest
 * axes. These are planes first, first + step, ... */
typedef struct {
    size_t items, first, step, count;
} tl_planes;

/* Takes each plane in turn, as samples of the variable's type. It keeps nothing in the arena. */
typedef struct {
    tl_status (*take)(tl_context *ctx, void *state, const unsigned char *plane);
    void *state;
} tl_plane_sink;

typedef struct {
    tl_status (*read)(tl_context *ctx, void *state, const tl_variable *variable, tl_planes planes,
                      tl_plane_sink sink);
    void *state;
} tl_array_source;

/* A regular part of an array, as matio and HDF5 take it: for each axis of the shape, `count`
 * positions that lie `stride` apart. */
typedef struct {
    size_t start[TL_MAX_RANK], stride[TL_MAX_RANK], count[TL_MAX_RANK];
    size_t planes; /* that it holds */
} tl_slab;

/* Reads a slab into `bytes`. */
typedef tl_status tl_slab_reader(tl_context *ctx, void *state, const tl_slab *slab, void *bytes);

/* Hands the planes to the sink, reading up to `thickness` of them at a time. */
tl_status tl_read_in_slabs(tl_context *ctx, const tl_variable *variable, tl_planes planes,
                           size_t thickness, tl_slab_reader *read, void *state, tl_plane_sink sink);
