#include "image/region_geometry.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

static bool is_uninspected(const tl_regions *regions, const float *labels, double x, double y) {
    if (x < 0 || y < 0 || x >= (double)regions->cols || y >= (double)regions->rows)
        return true;
    return labels && labels[(size_t)y * regions->cols + (size_t)x] < 0;
}

/* Looks at the pixel on the left of each step of the loop. */
static bool runs_along_border(const tl_regions *regions, const float *labels, tl_outline loop) {
    for (size_t n = 0; n < loop.corner_count; n++) {
        const tl_point from = loop.corners[n], to = loop.corners[(n + 1) % loop.corner_count];
        const double steps = fabs(to.x - from.x) + fabs(to.y - from.y);
        const double dx = (to.x - from.x) / steps, dy = (to.y - from.y) / steps;
        for (size_t step = 0; step < (size_t)steps; step++) {
            const double along = (double)step + 0.5;
            if (is_uninspected(regions, labels, from.x + along * dx + dy / 2,
                               from.y + along * dy - dx / 2))
                return true;
        }
    }
    return false;
}

/* The extent along a direction. Steps stand out of a slanting edge, so that is taken off: what is
 * left is the spread of the pixels' centres and the distance between rows of them. */
static double extent(tl_outlines loops, double degrees) {
    const double along_x = cos(degrees * M_PI / 180), along_y = sin(degrees * M_PI / 180);
    double least = INFINITY, most = -INFINITY;
    for (const tl_outline *loop = loops.items; loop < loops.items + loops.count; loop++)
        for (size_t n = 0; loop->area > 0 && n < loop->corner_count; n++) {
            const double position = loop->corners[n].x * along_x + loop->corners[n].y * along_y;
            least = fmin(least, position);
            most = fmax(most, position);
        }
    return most - least - fmin(fabs(along_x), fabs(along_y));
}

static void fit_rectangle(tl_outlines loops, tl_region_shape *shape) {
    double smallest = INFINITY;
    for (int degrees = 0; degrees < 90; degrees++) {
        const double along = extent(loops, degrees), across = extent(loops, degrees + 90);
        if (along * across < smallest) {
            smallest = along * across;
            shape->length = fmax(along, across);
            shape->width = fmin(along, across);
            shape->angle = along >= across - 1e-9 ? degrees : degrees == 0 ? 90 : degrees - 90;
        }
    }
}

tl_status tl_measure_region(tl_context *ctx, const tl_regions *regions, size_t index,
                            const float *labels, tl_region_shape *shape) {
    tl_outlines loops;
    TL_TRY(tl_trace_outlines(ctx, regions, index, &loops));
    *shape = (tl_region_shape){0};
    double largest = 0;
    for (const tl_outline *loop = loops.items; loop < loops.items + loops.count; loop++) {
        shape->at_border |= loop->area > 0 && runs_along_border(regions, labels, *loop);
        if (loop->area > largest) {
            largest = loop->area;
            shape->corners = loop->corners;
            shape->corner_count = loop->corner_count;
        }
    }
    fit_rectangle(loops, shape);
    return tl_poll(ctx);
}

static bool lies_within(tl_box inner, tl_box outer) {
    return inner.left > outer.left && inner.left + inner.cols < outer.left + outer.cols &&
           inner.top > outer.top && inner.top + inner.rows < outer.top + outer.rows;
}

/* owners: for each patch of zeros the one region that it touches (as in the map), 0 if none, or -1
 * if it touches another as well or the edge of the image. An island in the patch, such as a
 * fastener within a ring of damage, does not count. */
static void find_owners(const tl_regions *patches, const tl_regions *regions, ptrdiff_t *owners) {
    memset(owners, 0, patches->count * sizeof *owners);
    for (size_t i = 0; i < patches->rows * patches->cols; i++) {
        if (patches->map[i] == 0)
            continue;
        ptrdiff_t *owner = &owners[patches->map[i] - 1];
        const tl_touching near = tl_pixel_neighbors(i, patches->rows, patches->cols, TL_SIDES);
        *owner = near.count < TL_SIDES ? -1 : *owner;
        for (size_t n = 0; n < near.count; n++) {
            const ptrdiff_t label = regions->map[near.pixel[n]];
            if (label != 0 && *owner != label &&
                !lies_within(regions->items[label - 1].box,
                             patches->items[patches->map[i] - 1].box))
                *owner = *owner == 0 ? label : -1;
        }
    }
}

tl_status tl_fill_holes(tl_context *ctx, tl_matrix32 labels) {
    const size_t pixels = labels.rows * labels.cols;
    tl_regions patches, regions;
    TL_TRY(tl_labelled_regions(ctx, labels, &regions));
    TL_SCRATCH(ctx, bool, is_zero, pixels);
    for (size_t i = 0; i < pixels; i++)
        is_zero[i] = labels.data[i] == 0;
    TL_TRY(tl_connected_regions(ctx, is_zero, labels.rows, labels.cols, TL_SIDES_AND_CORNERS,
                                &patches));
    TL_SCRATCH(ctx, ptrdiff_t, owners, patches.count + 1);
    find_owners(&patches, &regions, owners);
    for (size_t i = 0; i < pixels; i++) {
        if (!is_zero[i] || owners[patches.map[i] - 1] <= 0)
            continue;
        const tl_region *owner = &regions.items[owners[patches.map[i] - 1] - 1];
        if (patches.items[patches.map[i] - 1].area < owner->area)
            labels.data[i] = (float)owner->label;
    }
    return TL_OK;
}
