#include "gan/fidelity.h"

#include <math.h>
#include <string.h>

#include "base/statistics.h"
#include "graph/distances.h"
#include "linalg/gram.h"
#include "linalg/matrix.h"
#include "linalg/spectral/eigsh.h"

enum { AXES = 3 };

static tl_status find_nearness(tl_context *ctx, tl_matrix gram, size_t real, double *nearness) {
    const tl_distances distances = tl_distances_of_gram(gram);
    TL_SCRATCH(ctx, double, squared, gram.rows);
    TL_SCRATCH(ctx, float, between, real *(real - 1) / 2);
    TL_SCRATCH(ctx, float, nearest, gram.rows - real);
    size_t pairs = 0;
    for (size_t frame = 0; frame < gram.rows; frame++) {
        tl_distances_row(&distances, frame, squared);
        double least = INFINITY;
        for (size_t other = 0; other < tl_size_min(frame, real); other++) {
            least = fmin(least, squared[other]);
            if (frame < real)
                between[pairs++] = (float)sqrt(squared[other]);
        }
        if (frame >= real)
            nearest[frame - real] = (float)sqrt(least);
    }
    const double typical = tl_quantile(between, pairs, 0.5);
    *nearness = typical > 0 ? tl_quantile(nearest, gram.rows - real, 0.5) / typical : NAN;
    return TL_OK;
}

/* The variance of the generated frames' inner products with a weighted sum of the real ones. */
static double variance_along(tl_matrix gram, size_t real, const double *weights) {
    const double count = (double)(gram.rows - real),
                 origin = tl_dot(tl_row(gram, real), weights, real);
    double sum = 0, square = 0;
    for (size_t frame = real; frame < gram.rows; frame++) {
        const double score = tl_dot(tl_row(gram, frame), weights, real) - origin;
        sum += score;
        square += score * score;
    }
    return fmax(square / count - sum * sum / (count * count), 0);
}

/* An eigenvector of the centred Gram matrix, over the root of its value, weighs the real frames
 * into a principal axis of length 1. */
static tl_status find_spread(tl_context *ctx, tl_matrix gram, size_t real, double *spread) {
    TL_SCRATCH_MATRIX(ctx, centred, real, real);
    TL_SCRATCH_MATRIX(ctx, vectors, tl_size_min(AXES, real - 1), real);
    double values[AXES], of_real = 0, of_generated = 0;
    for (size_t frame = 0; frame < real; frame++)
        memcpy(tl_row(centred, frame), tl_row(gram, frame), real * sizeof(double));
    TL_TRY(tl_gram_center(ctx, centred));
    TL_TRY(tl_eigsh_matrix(ctx, centred, values, vectors));
    for (size_t axis = 0; axis < tl_gram_rank(values, vectors.rows); axis++) {
        of_real += values[axis] / (double)real;
        of_generated += variance_along(gram, real, tl_row(vectors, axis)) / values[axis];
    }
    *spread = of_real > 0 ? sqrt(of_generated / of_real) : NAN;
    return TL_OK;
}

tl_status tl_fidelity_of(tl_context *ctx, tl_matrix gram, size_t real, tl_fidelity *fidelity) {
    TL_TRY(find_nearness(ctx, gram, real, &fidelity->nearness));
    return find_spread(ctx, gram, real, &fidelity->spread);
}
