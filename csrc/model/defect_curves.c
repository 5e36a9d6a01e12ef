#include "model/defect_curves.h"

#include <math.h>

#include "base/size.h"
#include "image/frame_curves.h"

/* The core keeps this share of the defect's radius from the outline. The ring is one radius away
 * and one wide, but no less than so many pixels. */
static const double CORE_MARGIN = 0.55, LEAST_PIXELS = 3;
enum { ENOUGH_RING_PIXELS = 30 };

static tl_box box_round(const tl_defect_map *map, size_t index, size_t margin) {
    return tl_box_widen(map->defects.items[index].box, margin, map->frames.rows, map->frames.cols);
}

static size_t place_in_frame(const tl_defect_map *map, tl_box box, size_t place_in_box) {
    return (box.top + place_in_box / box.cols) * map->frames.cols + box.left +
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

/* The frame's border is no outline: a defect may go on beyond it. */
static tl_status find_core(tl_context *ctx, const tl_defect_map *map, size_t index,
                           tl_defect_curves *curves) {
    const tl_box box = box_round(map, index, 1);
    TL_SCRATCH(ctx, float, inward, tl_size_mul(box.rows, box.cols));
    TL_SCRATCH(ctx, size_t, pixels, tl_size_mul(box.rows, box.cols));
    TL_TRY(distances_out_of(ctx, map, box, index + 1, inward));
    float deepest = 0;
    for (size_t i = 0; i < box.rows * box.cols; i++)
        deepest = fmaxf(deepest, inward[i]);
    size_t count = 0;
    for (size_t i = 0; i < box.rows * box.cols; i++)
        if (inward[i] >= CORE_MARGIN * deepest)
            pixels[count++] = place_in_frame(map, box, i);
    count = map->strength ? keep_strongest(map->strength, pixels, count) : count;
    curves->core_pixels = count;
    curves->radius = fmin(deepest, (double)(box.rows + box.cols));
    return tl_mean_curve(ctx, map->frames, pixels, count, curves->core);
}

/* Where defects crowd each other or the part's edge, the gap is narrowed. */
static tl_status find_ring(tl_context *ctx, const tl_defect_map *map, size_t index,
                           tl_defect_curves *curves) {
    double gap = fmax(curves->radius, LEAST_PIXELS);
    const double reach = 2 * gap;
    const tl_box box = box_round(map, index, (size_t)(reach + gap));
    TL_SCRATCH(ctx, float, to_own, tl_size_mul(box.rows, box.cols));
    TL_SCRATCH(ctx, float, to_any, tl_size_mul(box.rows, box.cols));
    TL_SCRATCH(ctx, size_t, pixels, tl_size_mul(box.rows, box.cols));
    TL_TRY(tl_region_distances(ctx, &map->defects, index, box, to_own));
    TL_TRY(distances_out_of(ctx, map, box, 0, to_any));
    size_t count = 0;
    while (count < ENOUGH_RING_PIXELS && gap > 0.5) {
        count = 0;
        for (size_t i = 0; i < box.rows * box.cols; i++) {
            const size_t pixel = place_in_frame(map, box, i);
            if (map->labels.data[pixel] == 0 && to_own[i] <= reach && to_any[i] >= gap)
                pixels[count++] = pixel;
        }
        gap /= 2;
    }
    curves->has_ring = count > 0;
    return count > 0 ? tl_mean_curve(ctx, map->frames, pixels, count, curves->ring) : TL_OK;
}

tl_status tl_find_defect_curves(tl_context *ctx, const tl_defect_map *map, size_t index,
                                tl_defect_curves *curves) {
    const tl_block *mark = tl_mark(ctx);
    TL_TRY(find_core(ctx, map, index, curves));
    TL_TRY(find_ring(ctx, map, index, curves));
    tl_release(ctx, mark);
    return TL_OK;
}
