#include "graph/distances.h"

#include <math.h>

#include "linalg/gram.h"
#include "linalg/matrix.h"

/* With few features, plain differences are as fast and more exact. With many samples, a Gram
 * matrix would take too much memory. */
enum { FEW_FEATURES = 16, MANY_SAMPLES = 8192 };

tl_status tl_distances_of_points(tl_context *ctx, tl_tensor points, tl_distances *out) {
    const size_t count = points.shape.extent[0], features = points.shape.extent[1];
    TL_SCRATCH(ctx, double, means, features);
    TL_SCRATCH(ctx, double, deviations, features);
    TL_TRY(tl_scaled_col_moments(ctx, &(tl_scaled){.values = points}, means, deviations));
    const double spread = tl_norm(deviations, features);
    if (!(spread < 1e120 && isfinite(tl_norm(means, features))))
        return TL_FAIL(ctx, "the numbers must be finite, and small enough to be squared");
    *out = (tl_distances){.count = count, .points = points};
    if (features <= FEW_FEATURES || count > tl_size_max(MANY_SAMPLES, features))
        return TL_OK;
    TL_SCRATCH_MATRIX(ctx, gram, count, count);
    out->gram = gram;
    return tl_gram(ctx, &(tl_scaled){.values = points, .col_offset = means}, gram);
}

static inline double item(const tl_tensor *points, size_t sample, size_t feature) {
    const size_t at = sample * points->stride[0] + feature * points->stride[1];
    return points->dtype == TL_FLOAT32 ? ((const float *)points->data)[at]
                                       : ((const double *)points->data)[at];
}

static double between_points(const tl_tensor *points, size_t a, size_t b) {
    double sum = 0;
    for (size_t feature = 0; feature < points->shape.extent[1]; feature++) {
        const double gap = item(points, a, feature) - item(points, b, feature);
        sum += gap * gap;
    }
    return sum;
}

static double from_gram(tl_matrix gram, size_t a, size_t b) {
    return tl_row(gram, a)[a] + tl_row(gram, b)[b] - 2 * tl_row(gram, a)[b];
}

void tl_distances_row(const tl_distances *distances, size_t sample, double *squared) {
    for (size_t other = 0; other < distances->count; other++) {
        const double found = distances->gram.data
                                 ? from_gram(distances->gram, sample, other)
                                 : between_points(&distances->points, sample, other);
        squared[other] = found > 0 ? found : 0;
    }
}
