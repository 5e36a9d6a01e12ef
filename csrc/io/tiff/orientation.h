/* TIFF's tag Orientation: how the stored rows and columns are to be shown. */
#pragma once

#include "io/reader.h"

/* The stored rows and columns are first reversed, and then exchanged. */
typedef struct {
    bool rows_reversed, cols_reversed, exchanged;
} tl_orientation;

/* From the tag's value. Any other than 1 to 8 changes nothing. */
tl_orientation tl_orientation_of(unsigned tag);

/* The same frames and memory, with the crop where it lies in stored pages of this size. */
tl_selection tl_stored_selection(tl_orientation orientation, size_t rows, size_t cols,
                                 const tl_selection *shown);

/* Turns the frames that were read into that selection as they are to be shown. */
tl_status tl_orient_frames(tl_context *ctx, tl_orientation orientation, const tl_selection *stored);
