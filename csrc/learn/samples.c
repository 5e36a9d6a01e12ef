#include "learn/samples.h"

#include <string.h>

#include "linalg/matrix.h"
#include "linalg/product.h"

tl_samples tl_samples_like(const tl_samples *samples, tl_matrix points) {
    return (tl_samples){{.values = tl_matrix_view(points)}, samples->gain};
}

tl_status tl_samples_gather(tl_context *ctx, const tl_samples *samples, const size_t *chosen,
                            tl_matrix out) {
    for (size_t feature = 0; feature < out.rows; feature++) {
        for (size_t i = 0; i < out.cols; i++)
            tl_scaled_read(&samples->values, feature, chosen[i], 1, tl_row(out, feature) + i);
        TL_TRY(tl_poll(ctx));
    }
    return TL_OK;
}

void tl_column_distances(tl_matrix points, size_t from, double *restrict squares) {
    memset(squares, 0, points.cols * sizeof *squares);
    for (size_t feature = 0; feature < points.rows; feature++) {
        const double *row = tl_row(points, feature);
        for (size_t i = 0; i < points.cols; i++)
            squares[i] += (row[i] - row[from]) * (row[i] - row[from]);
    }
}

double tl_samples_draw(const double *weights, size_t count, tl_random *random, size_t *chosen,
                       size_t draws) {
    const double total = tl_total(weights, count);
    double passed = 0;
    for (size_t draw = 0, i = 0; draw < draws; draw++) {
        const double mark = total * ((double)draw + tl_random_uniform(random)) / (double)draws;
        for (; i + 1 < count && passed + weights[i] <= mark; i++)
            passed += weights[i];
        chosen[draw] = i;
    }
    return total;
}
