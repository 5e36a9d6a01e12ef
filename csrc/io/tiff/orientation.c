#include "io/tiff/orientation.h"

#include <string.h>

tl_orientation tl_orientation_of(unsigned tag) {
    static const tl_orientation by_tag[] = {
        [2] = {.cols_reversed = true},
        [3] = {.rows_reversed = true, .cols_reversed = true},
        [4] = {.rows_reversed = true},
        [5] = {.exchanged = true},
        [6] = {.rows_reversed = true, .exchanged = true},
        [7] = {.rows_reversed = true, .cols_reversed = true, .exchanged = true},
        [8] = {.cols_reversed = true, .exchanged = true}};
    return by_tag[tag < sizeof by_tag / sizeof *by_tag ? tag : 0];
}

tl_selection tl_stored_selection(tl_orientation orientation, size_t rows, size_t cols,
                                 const tl_selection *shown) {
    tl_selection stored = *shown;
    if (orientation.exchanged) {
        stored.top = shown->left;
        stored.left = shown->top;
        stored.rows = shown->cols;
        stored.cols = shown->rows;
    }
    if (orientation.rows_reversed)
        stored.top = rows - stored.top - stored.rows;
    if (orientation.cols_reversed)
        stored.left = cols - stored.left - stored.cols;
    return stored;
}

tl_status tl_orient_frames(tl_context *ctx, tl_orientation orientation,
                           const tl_selection *stored) {
    if (!orientation.rows_reversed && !orientation.cols_reversed && !orientation.exchanged)
        return TL_OK;
    const size_t rows = stored->rows, cols = stored->cols, size = tl_dtype_size(stored->dtype);
    TL_SCRATCH(ctx, char, copy, rows *cols *size);
    for (size_t index = 0; index < stored->count; index++) {
        TL_TRY(tl_poll(ctx));
        char *frame = tl_selection_frame(stored, index).data;
        memcpy(copy, frame, rows * cols * size);
        for (size_t row = 0; row < rows; row++)
            for (size_t col = 0; col < cols; col++) {
                const size_t y = orientation.rows_reversed ? rows - 1 - row : row;
                const size_t x = orientation.cols_reversed ? cols - 1 - col : col;
                memcpy(frame + (orientation.exchanged ? x * rows + y : y * cols + x) * size,
                       copy + (row * cols + col) * size, size);
            }
    }
    return TL_OK;
}
