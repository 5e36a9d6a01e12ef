/* An undirected graph with lengths, as a list of edges. An edge may be listed more than once. */
#pragma once

#include <stddef.h>

typedef struct {
    size_t from, to;
    double length; /* at least 0 */
} tl_edge;

typedef struct {
    size_t nodes, edge_count;
    tl_edge *edges;
} tl_graph;
