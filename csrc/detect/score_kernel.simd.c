#include <math.h>

#include "base/vector.h"
#include "detect/scores.h"

enum { WAYS = 4 }; /* independent sums, to hide the latency of each addition */

/* Some pixels of each image, side by side so that they stay in the nearest cache. */
typedef float block[TL_MAX_WEIGHED][TL_SCORED_PIXELS];

static void copy_in(const float *images, const tl_weighing *weighing, size_t count, block out) {
    for (size_t image = 0; image < weighing->residual.frames; image++) {
        memcpy(out[image], images + image * tl_stack_pixels(weighing->residual),
               count * sizeof(float));
        memset(out[image] + count, 0, (TL_SCORED_PIXELS - count) * sizeof(float));
    }
}

/* signal, doubted: [TL_SCORED_PIXELS], the filtered residual and the variance that doubt adds. */
static void filter(const float *weights, size_t images, block residual, block doubt, float *signal,
                   float *doubted) {
    for (size_t i = 0; i < TL_SCORED_PIXELS; i += WAYS * TL_LANES) {
        tl_vector sums[WAYS] = {0}, shared[WAYS] = {0}, own[WAYS] = {0};
        for (size_t image = 0; image < images; image++) {
            TL_UNROLL
            for (size_t way = 0; way < WAYS; way++) {
                const tl_vector error = weights[image] * tl_load(doubt[image] + i + way * TL_LANES);
                sums[way] += weights[image] * tl_load(residual[image] + i + way * TL_LANES);
                shared[way] += error;
                own[way] += error * error;
            }
        }
        TL_UNROLL
        for (size_t way = 0; way < WAYS; way++) {
            tl_store(signal + i + way * TL_LANES, sums[way]);
            tl_store(doubted + i + way * TL_LANES, (own[way] + shared[way] * shared[way]) / 2);
        }
    }
}

static void score(const tl_weighing *weighing, tl_scores scores, size_t first, size_t count) {
    const size_t pixels = tl_stack_pixels(weighing->residual), images = weighing->residual.frames;
    const float *variances = weighing->variances + first, *part = weighing->part + first;
    _Alignas(TL_ALIGNMENT) block residual, doubt;
    copy_in(weighing->residual.data + first, weighing, count, residual);
    copy_in(weighing->doubt + first, weighing, count, doubt);
    float largest[TL_SCORED_PIXELS] = {0}, squares[TL_SCORED_PIXELS] = {0};
    for (size_t channel = 0; channel < weighing->filters.rows; channel++) {
        float signal[TL_SCORED_PIXELS], doubted[TL_SCORED_PIXELS];
        filter(weighing->filters.data + channel * images, images, residual, doubt, signal, doubted);
        float *restrict deviations = scores.deviations + channel * pixels + first;
        float *restrict values = scores.channels + channel * pixels + first;
        for (size_t i = 0; i < count; i++) {
            deviations[i] = sqrtf(doubted[i] + variances[i]);
            values[i] = signal[i] / deviations[i] * part[i];
            largest[i] = largest[i] > fabsf(values[i]) ? largest[i] : fabsf(values[i]);
            squares[i] += values[i] * values[i];
        }
    }
    for (size_t i = 0; i < count; i++)
        scores.map[first + i] = weighing->are_rivals ? largest[i] : sqrtf(squares[i]);
}

const tl_score_kernels TL_SIMD_BUILD(tl_score_table) = {score};
