/* On a sound part the late image is a linear function of the early one. That line is fitted to the
 * lower edge of the pixels by asymmetric least squares (Newey and Powell, 1987). */
#include "thermal/coolest.h"

#include "thermal/whiten.h"

static const double COOLEST_SHARE = 0.2;
static const double WARM_WEIGHT = 0.01; /* of a pixel above the line */
enum { ROUNDS = 8 };

/* Fits the line anew, and replaces each pixel's height above it. */
static void refit(const float *early, const float *late, const float *part, size_t pixels,
                  float *heights) {
    double count = 0, x = 0, y = 0, xx = 0, xy = 0;
    for (size_t i = 0; i < pixels; i++) {
        const double weight = part[i] * (heights[i] > 0 ? WARM_WEIGHT : 1);
        count += weight;
        x += weight * early[i];
        y += weight * late[i];
        xx += weight * early[i] * early[i];
        xy += weight * early[i] * late[i];
    }
    const double spread = count * xx - x * x, slope = spread > 0 ? (count * xy - x * y) / spread : 0;
    const double level = count > 0 ? (y - slope * x) / count : 0;
    for (size_t i = 0; i < pixels; i++)
        heights[i] = (float)(late[i] - level - slope * early[i]);
}

tl_status tl_find_coolest(tl_context *ctx, tl_matrix32 early, const float *late, const float *part,
                          float *coolest) {
    const size_t pixels = early.rows * early.cols;
    float *heights = coolest;
    for (size_t i = 0; i < pixels; i++)
        heights[i] = 0;
    for (int round = 0; round < ROUNDS; round++) {
        TL_TRY(tl_poll(ctx));
        refit(early.data, late, part, pixels, heights);
    }
    double limit;
    TL_TRY(tl_sample_quantile(ctx, heights, part, pixels, COOLEST_SHARE, &limit));
    for (size_t i = 0; i < pixels; i++)
        coolest[i] = heights[i] <= limit ? part[i] : 0;
    return TL_OK;
}
