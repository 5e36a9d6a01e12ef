/* Distances along a graph. */
#pragma once

#include "base/array.h"
#include "base/context.h"
#include "graph/graph.h"

/* Shortest-path lengths between all nodes, by Dijkstra from each.
 * out: [n, n], exactly symmetric; INFINITY where no path exists. */
tl_status tl_graph_geodesic(tl_context *ctx, const tl_graph *graph, tl_matrix out);
