#include "thermal/defect_curves.h"

#include <math.h>

#include "thermal/standard.h"

/* In radii of the defect; the ring's are at least 3 pixels. */
static const double CORE_MARGIN = 0.55, RING_GAP = 0.8, RING_WIDTH = 1, LEAST_PIXELS = 3;
enum { ENOUGH_RING_PIXELS = 30 };

/* From each pixel to the nearest one that is, or is not, part of a defect. */
static tl_status distances_to(tl_context *ctx, const tl_regions *defects, bool defective,
                              float *distances) {
    const tl_block *mark = tl_mark(ctx);
    const size_t rows = defects->rows, cols = defects->cols;
    TL_SCRATCH(ctx, uint32_t, members, rows * cols);
    for (size_t pixel = 0; pixel < rows * cols; pixel++)
        members[pixel] = (defects->map[pixel] != 0) == defective;
    const tl_regions one = {.map = members, .rows = rows, .cols = cols};
    TL_TRY(tl_region_distances(ctx, &one, 0, (tl_box){0, 0, cols, rows}, distances));
    tl_release(ctx, mark);
    return TL_OK;
}

tl_status tl_map_defects(tl_context *ctx, tl_stack frames, tl_matrix32 labels, tl_defect_map *map) {
    TL_SCRATCH(ctx, float, inward, tl_stack_pixels(frames));
    TL_SCRATCH(ctx, float, outward, tl_stack_pixels(frames));
    *map = (tl_defect_map){.frames = frames, .labels = labels, .inward = inward, .outward = outward};
    TL_TRY(tl_labelled_regions(ctx, labels, &map->defects));
    if (map->defects.count == 0)
        return TL_OK;
    TL_TRY(distances_to(ctx, &map->defects, false, inward));
    return distances_to(ctx, &map->defects, true, outward);
}

static size_t place_in_frame(const tl_defect_map *map, tl_box box, size_t place_in_box) {
    return (box.top + place_in_box / box.cols) * map->frames.cols + box.left + place_in_box % box.cols;
}

static tl_status find_core(tl_context *ctx, const tl_defect_map *map, size_t index,
                           tl_defect_curves *curves) {
    const tl_box box = map->defects.items[index].box;
    TL_SCRATCH(ctx, size_t, pixels, box.rows * box.cols);
    size_t area = 0, count = 0;
    float deepest = 0;
    for (size_t i = 0; i < box.rows * box.cols; i++) {
        const size_t pixel = place_in_frame(map, box, i);
        if (map->defects.map[pixel] == index + 1) {
            pixels[area++] = pixel;
            deepest = fmaxf(deepest, map->inward[pixel]);
        }
    }
    for (size_t i = 0; i < area; i++)
        if (map->inward[pixels[i]] >= CORE_MARGIN * deepest)
            pixels[count++] = pixels[i];
    curves->radius = fmin(deepest, (double)(box.rows + box.cols));
    return tl_mean_curve(ctx, map->frames, pixels, count, curves->core);
}

/* Where the defects crowd each other or the part's edge, the gap is narrowed. */
static tl_status find_ring(tl_context *ctx, const tl_defect_map *map, size_t index,
                           tl_defect_curves *curves) {
    double gap = fmax(RING_GAP * curves->radius, LEAST_PIXELS);
    const double reach = gap + fmax(RING_WIDTH * curves->radius, LEAST_PIXELS);
    const tl_box box =
        tl_box_widen(map->defects.items[index].box, (size_t)reach, map->frames.rows, map->frames.cols);
    TL_SCRATCH(ctx, float, distances, box.rows * box.cols);
    TL_SCRATCH(ctx, size_t, pixels, box.rows * box.cols);
    TL_TRY(tl_region_distances(ctx, &map->defects, index, box, distances));
    size_t count = 0;
    for (; count < ENOUGH_RING_PIXELS && gap > 0.5; gap /= 2) {
        count = 0;
        for (size_t i = 0; i < box.rows * box.cols; i++) {
            const size_t pixel = place_in_frame(map, box, i);
            if (map->labels.data[pixel] == 0 && distances[i] <= reach && map->outward[pixel] >= gap)
                pixels[count++] = pixel;
        }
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
