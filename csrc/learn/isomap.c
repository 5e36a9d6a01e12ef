#include "learn/isomap.h"

#include <math.h>

#include "graph/components.h"
#include "graph/geodesic.h"
#include "graph/neighbors.h"
#include "learn/pca.h"
#include "linalg/gram.h"
#include "linalg/matrix.h"
#include "linalg/product.h"
#include "linalg/sign.h"

/* Classical multidimensional scaling: -H D^2 H / 2 is the Gram matrix of points at the distances D,
 * if there are such points. Overwrites the distances. */
static tl_status embed(tl_context *ctx, tl_matrix distances, const tl_isomap_result *result) {
    const size_t n = distances.rows;
    TL_SCRATCH_MATRIX(ctx, axes, result->embedding.cols, n);
    for (size_t i = 0; i < n && tl_poll(ctx) == TL_OK; i++)
        for (size_t j = 0; j < n; j++)
            tl_row(distances, i)[j] *= -tl_row(distances, i)[j] / 2;
    TL_TRY(tl_gram_center(ctx, distances));
    TL_TRY(tl_principal_axes(ctx, distances, result->eigenvalues, axes));
    for (size_t i = 0; i < axes.rows; i++)
        tl_scale(tl_row(axes, i), sqrt(result->eigenvalues[i]), n);
    TL_TRY(tl_orient(ctx, tl_matrix_view(axes), NULL));
    return tl_matrix_copy(ctx, tl_transposed(tl_matrix_view(axes)), result->embedding);
}

tl_status tl_isomap(tl_context *ctx, const tl_distances *distances, size_t neighbors,
                    tl_isomap_result *result) {
    const size_t n = result->embedding.rows;
    TL_SCRATCH_MATRIX(ctx, paths, n, n);
    tl_graph graph;
    TL_TRY(tl_graph_of_neighbors(ctx, distances, neighbors, &graph));
    TL_TRY(tl_graph_join(ctx, distances, &graph, &result->pieces));
    TL_TRY(tl_graph_geodesic(ctx, &graph, paths));
    return embed(ctx, paths, result);
}
