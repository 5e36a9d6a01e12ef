/* The connected pieces of a graph. */
#pragma once

#include "graph/distances.h"
#include "graph/graph.h"

/* Numbers the pieces from 0, in the order of their first nodes. labels: [nodes]. */
tl_status tl_graph_components(tl_context *ctx, const tl_graph *graph, size_t *labels,
                              size_t *pieces);

/* Joins every two pieces at their closest pair of samples, as scikit-learn's Isomap does. The
 * longer list of edges is in scratch. *pieces: how many there were. */
tl_status tl_graph_join(tl_context *ctx, const tl_distances *distances, tl_graph *graph,
                        size_t *pieces);
