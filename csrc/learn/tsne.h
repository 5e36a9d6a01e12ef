/* Exact t-SNE (van der Maaten and Hinton, JMLR 9, 2008). */
#pragma once

#include <stdint.h>

#include "graph/distances.h"

typedef struct {
    double perplexity; /* from 1 to samples - 1 */
    size_t iterations;
    uint64_t seed;
} tl_tsne_options;

enum { TL_TSNE_MAX_DIMENSIONS = 3 };

/* embedding: [samples, d], samples >= 2; *divergence: Kullback-Leibler's, of the final map. */
tl_status tl_tsne(tl_context *ctx, const tl_distances *distances, tl_tsne_options options,
                  tl_matrix embedding, double *divergence);
