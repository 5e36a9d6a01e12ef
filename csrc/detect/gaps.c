#include "detect/gaps.h"

#include <math.h>

typedef struct {
    double x, y;
} place;

/* The rim of region k is places[first[k]] .. places[first[k + 1] - 1]. */
typedef struct {
    place *places;
    size_t *first;
} rims;

static bool is_on_rim(const tl_regions *regions, size_t row, size_t col) {
    const size_t cols = regions->cols;
    const uint32_t *at = regions->map + row * cols + col;
    return *at && (row == 0 || col == 0 || row + 1 == regions->rows || col + 1 == cols ||
                   at[-1] != *at || at[1] != *at || *(at - cols) != *at || at[cols] != *at);
}

static tl_status find_rims(tl_context *ctx, const tl_regions *regions, rims *found) {
    const size_t pixels = regions->rows * regions->cols, cols = regions->cols;
    TL_SCRATCH(ctx, size_t, first, regions->count + 1);
    for (size_t k = 0; k <= regions->count; k++)
        first[k] = 0;
    for (size_t i = 0; i < pixels; i++)
        if (is_on_rim(regions, i / cols, i % cols))
            first[regions->map[i] - 1]++;
    for (size_t k = 1; k <= regions->count; k++)
        first[k] += first[k - 1];
    /* Each rim is filled from its end, which leaves `first` at its start. */
    TL_SCRATCH(ctx, place, places, first[regions->count]);
    for (size_t row = 0; row < regions->rows; row++)
        for (size_t col = 0; col < cols; col++)
            if (is_on_rim(regions, row, col))
                places[--first[regions->map[row * cols + col] - 1]] =
                    (place){(double)col, (double)row};
    *found = (rims){places, first};
    return TL_OK;
}

/* Between two runs of pixels along one axis, each given by its first pixel and its length. */
static double gap_along(size_t a, size_t a_length, size_t b, size_t b_length) {
    return fmax(0, fmax((double)a - (double)(b + b_length), (double)b - (double)(a + a_length)));
}

static double gap_between_boxes(tl_box a, tl_box b) {
    return hypot(gap_along(a.left, a.cols, b.left, b.cols),
                 gap_along(a.top, a.rows, b.top, b.rows));
}

static double gap_between_rims(rims all, size_t a, size_t b) {
    double least = INFINITY;
    for (size_t i = all.first[a]; i < all.first[a + 1]; i++)
        for (size_t j = all.first[b]; j < all.first[b + 1]; j++) {
            const double across = fabs(all.places[i].x - all.places[j].x) - 1;
            const double down = fabs(all.places[i].y - all.places[j].y) - 1;
            const double square = (across > 0 ? across * across : 0) + (down > 0 ? down * down : 0);
            least = square < least ? square : least;
        }
    return sqrt(least);
}

tl_status tl_nearest_regions(tl_context *ctx, const tl_regions *regions, const double *margins,
                             tl_matrix nearest) {
    rims all;
    TL_TRY(find_rims(ctx, regions, &all));
    for (size_t a = 0; a < regions->count; a++) {
        double *best = nearest.data + 2 * a;
        best[0] = INFINITY;
        for (size_t b = 0; b < regions->count; b++) {
            const double at_least = gap_between_boxes(regions->items[a].box, regions->items[b].box);
            if (b == a || at_least + margins[b] >= best[0])
                continue;
            const double sum = gap_between_rims(all, a, b) + margins[b];
            if (sum < best[0]) {
                best[0] = sum;
                best[1] = (double)regions->items[b].label;
            }
            TL_TRY(tl_poll(ctx));
        }
    }
    return TL_OK;
}
