/* Writing dense tensors. Each function fills the file at `path`, and fails if the disk is full. */
#pragma once

#include "base/context.h"
#include "base/tensor.h"

/* The last two axes of a tensor are its frames' rows and columns; a vector is one row. */
typedef struct {
    size_t frames, rows, cols;
} tl_frame_counts;

static inline tl_frame_counts tl_frames_of(tl_shape shape) {
    const size_t cols = shape.extent[shape.rank - 1];
    const size_t rows = shape.rank > 1 ? shape.extent[shape.rank - 2] : 1;
    return (tl_frame_counts){tl_shape_count(shape) / rows / cols, rows, cols};
}

tl_status tl_write_npy(tl_context *ctx, const char *path, const tl_tensor *t);

/* One page a frame, and BigTIFF if need be. `description` goes with the first page. */
tl_status tl_write_tiff(tl_context *ctx, const char *path, const tl_tensor *t,
                        const char *description);

/* A matrix, with the digits that give each number back. */
tl_status tl_write_csv(tl_context *ctx, const char *path, const tl_tensor *t);

typedef struct {
    const char *name;
    const char *text; /* UTF-8; NULL if the value is the tensor */
    tl_tensor tensor; /* [frames, rows, cols] becomes MATLAB's rows x cols x frames */
} tl_mat_variable;

tl_status tl_write_mat(tl_context *ctx, const char *path, const tl_mat_variable *variables,
                       size_t count);
