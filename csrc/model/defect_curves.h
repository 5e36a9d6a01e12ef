/* Each defect's cooling curve, and that of the sound material round it. */
#pragma once

#include "image/frame_curves.h"
#include "image/regions.h"

typedef struct {
    tl_matrix32 labels;
    tl_regions defects;    /* of the labels */
    const float *strength; /* [rows, cols], at least 0: how early and strongly each pixel shows;
                              or NULL */
} tl_defect_map;

typedef struct {
    tl_mean_curve *cores, *rings; /* [defects]; a ring has no pixels if no sound one is near */
    double *radii;                /* [defects], in pixels, of the largest disc inside each */
} tl_defect_curves;

/* The core is the part furthest from the outline, less what has under half of its greatest
 * strength: of stacked layers, the top one. The ring keeps clear of every defect's halo, so
 * neither needs an exact outline. The results are in the arena. */
tl_status tl_find_defect_curves(tl_context *ctx, const tl_reel *reel, const tl_defect_map *map,
                                tl_defect_curves *found);
