#include "model/defect_curves.h"

#include <math.h>
#include <string.h>

#include "base/size.h"

/* The core keeps this share of the defect's radius from the outline. The ring is one radius away
 * and one wide, but no less than so many pixels. */
static const double CORE_MARGIN = 0.55, LEAST_PIXELS = 3;
enum { ENOUGH_RING_PIXELS = 30 };

static tl_box box_round(const tl_defect_map *map, size_t index, size_t margin) {
    return tl_box_widen(map->defects.items[index].box, margin, map->labels.rows, map->labels.cols);
}

static size_t place_in_frame(const tl_defect_map *map, tl_box box, size_t place_in_box) {
    return (box.top + place_in_box / box.cols) * map->labels.cols + box.left +
           place_in_box % box.cols;
}

/* From each pixel of the box to the nearest one there that is not of the region `other_than`, as
 * numbered in the map: with 0, to any defect. */
static tl_status distances_out_of(tl_context *ctx, const tl_defect_map *map, tl_box box,
                                  size_t other_than, float *distances) {
    TL_SCRATCH(ctx, uint32_t, targets, tl_size_mul(box.rows, box.cols));
    for (size_t i = 0; i < box.rows * box.cols; i++)
        targets[i] = map->defects.map[place_in_frame(map, box, i)] != other_than;
    const tl_regions one = {.map = targets, .rows = box.rows, .cols = box.cols};
    return tl_region_distances(ctx, &one, 0, (tl_box){0, 0, box.cols, box.rows}, distances);
}

/* Returns how many are left. */
static size_t keep_strongest(const float *strength, size_t *pixels, size_t count) {
    float greatest = 0;
    size_t kept = 0;
    for (size_t k = 0; k < count; k++)
        greatest = fmaxf(greatest, strength[pixels[k]]);
    for (size_t k = 0; k < count; k++)
        if (!(strength[pixels[k]] < greatest / 2))
            pixels[kept++] = pixels[k];
    return kept;
}

/* Pixels, in room for a whole frame of them. */
typedef struct {
    size_t *pixels;
    size_t count;
} pixel_list;

/* The frame's border is no outline: a defect may go on beyond it. */
static tl_status find_core(tl_context *ctx, const tl_defect_map *map, size_t index,
                           pixel_list *core, double *radius) {
    const tl_block *mark = tl_mark(ctx);
    const tl_box box = box_round(map, index, 1);
    TL_SCRATCH(ctx, float, inward, tl_size_mul(box.rows, box.cols));
    TL_TRY(distances_out_of(ctx, map, box, index + 1, inward));
    float deepest = 0;
    for (size_t i = 0; i < box.rows * box.cols; i++)
        deepest = fmaxf(deepest, inward[i]);
    core->count = 0;
    for (size_t i = 0; i < box.rows * box.cols; i++)
        if (inward[i] >= CORE_MARGIN * deepest)
            core->pixels[core->count++] = place_in_frame(map, box, i);
    if (map->strength)
        core->count = keep_strongest(map->strength, core->pixels, core->count);
    *radius = fmin(deepest, (double)(box.rows + box.cols));
    tl_release(ctx, mark);
    return TL_OK;
}

/* Where defects crowd each other or the part's edge, the gap is narrowed. */
static tl_status find_ring(tl_context *ctx, const tl_defect_map *map, size_t index, double radius,
                           pixel_list *ring) {
    const tl_block *mark = tl_mark(ctx);
    double gap = fmax(radius, LEAST_PIXELS);
    const double reach = 2 * gap;
    const tl_box box = box_round(map, index, (size_t)(reach + gap));
    TL_SCRATCH(ctx, float, to_own, tl_size_mul(box.rows, box.cols));
    TL_SCRATCH(ctx, float, to_any, tl_size_mul(box.rows, box.cols));
    TL_TRY(tl_region_distances(ctx, &map->defects, index, box, to_own));
    TL_TRY(distances_out_of(ctx, map, box, 0, to_any));
    ring->count = 0;
    while (ring->count < ENOUGH_RING_PIXELS && gap > 0.5) {
        ring->count = 0;
        for (size_t i = 0; i < box.rows * box.cols; i++) {
            const size_t pixel = place_in_frame(map, box, i);
            if (map->labels.data[pixel] == 0 && to_own[i] <= reach && to_any[i] >= gap)
                ring->pixels[ring->count++] = pixel;
        }
        gap /= 2;
    }
    tl_release(ctx, mark);
    return TL_OK;
}

static tl_status start_curve(tl_context *ctx, pixel_list list, size_t frames,
                             tl_mean_curve *curve) {
    TL_SCRATCH(ctx, size_t, pixels, list.count);
    TL_SCRATCH(ctx, double, means, frames);
    memcpy(pixels, list.pixels, list.count * sizeof *pixels);
    *curve = (tl_mean_curve){pixels, list.count, means};
    return TL_OK;
}

tl_status tl_find_defect_curves(tl_context *ctx, const tl_reel *reel, const tl_defect_map *map,
                                tl_defect_curves *found) {
    const size_t count = map->defects.count;
    TL_SCRATCH(ctx, tl_mean_curve, curves, 2 * count);
    TL_SCRATCH(ctx, double, radii, count);
    TL_SCRATCH(ctx, size_t, room, tl_reel_pixels(reel));
    *found = (tl_defect_curves){curves, curves + count, radii};
    for (size_t index = 0; index < count; index++) {
        pixel_list list = {.pixels = room};
        TL_TRY(find_core(ctx, map, index, &list, &radii[index]));
        TL_TRY(start_curve(ctx, list, reel->frames, &found->cores[index]));
        TL_TRY(find_ring(ctx, map, index, radii[index], &list));
        TL_TRY(start_curve(ctx, list, reel->frames, &found->rings[index]));
    }
    return tl_mean_curves(ctx, reel, curves, 2 * count);
}
