/* The graph of nearest neighbours, found exactly. */
#pragma once

#include "graph/distances.h"
#include "graph/graph.h"

/* Edges i k to i k + k - 1 lead from sample i to its k nearest others: the nearest first, and of
 * equally near ones the earliest. They are in scratch. 1 <= k < samples. */
tl_status tl_graph_of_neighbors(tl_context *ctx, const tl_distances *distances, size_t k,
                                tl_graph *graph);
