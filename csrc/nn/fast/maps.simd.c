#include "nn/fast/maps.h"

#include <math.h>

#include "base/size.h"
#include "nn/fast/rectify.h"
#include "nn/fast/shuffles.h"

/* Runs the statements for each vector of items `first` to `end`. There `at` is the vector's place
 * and `lanes` its length, which is a constant but for the last. */
#define EACH_VECTOR(first, end, ...)                                                               \
    do {                                                                                           \
        size_t at = (first);                                                                       \
        for (const size_t lanes = TL_LANES; at + lanes <= (end); at += lanes) {                    \
            __VA_ARGS__                                                                            \
        }                                                                                          \
        const size_t lanes = (end)-at;                                                             \
        if (lanes > 0) {                                                                           \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    } while (0)

/* The lanes past the end hold `filler`. */
TL_INLINE tl_vector load_or(const float *from, size_t lanes, float filler) {
    if (lanes == TL_LANES)
        return tl_load(from);
    float items[TL_LANES];
    tl_store(items, tl_splat(filler));
    memcpy(items, from, lanes * sizeof *from);
    return tl_load(items);
}

/* The same items for a sum, in whichever lanes. If there is a vector's room, they are read with the
 * items before them, which spares a copy through memory. `at` is their place in x. */
TL_INLINE tl_vector addends_or(const float *x, size_t at, size_t lanes, float filler) {
    if (lanes == TL_LANES || at == 0)
        return load_or(x + at, lanes, filler);
    return tl_select(tl_new_lanes(lanes), tl_load(x + at + lanes - TL_LANES), tl_splat(filler));
}

TL_INLINE tl_vector load(const float *from, size_t lanes) {
    return load_or(from, lanes, 0);
}

TL_INLINE void store(float *to, size_t lanes, tl_vector v) {
    memcpy(to, &v, lanes * sizeof *to);
}

/* Sums are float32 over a run of this many items, and float64 from there on. */
enum { RUN = 2048 };

/* A sum in two halves that take turns, so that an addition need not wait for the one before. */
typedef struct {
    tl_vector next, other;
} vector_sum;

TL_INLINE void accumulate(vector_sum *sum, tl_vector addend) {
    *sum = (vector_sum){sum->other, sum->next + addend};
}

TL_INLINE double total_of(vector_sum sum) {
    return tl_sum_lanes(sum.next + sum.other);
}

static void leaky_relu(const float *x, size_t count, float slope, float *y) {
    EACH_VECTOR(0, count, store(y + at, lanes, tl_leaky_relu_vector(load(x + at, lanes), slope)););
}

static void leaky_relu_backward(const float *y, size_t count, float slope, float *gradient) {
    EACH_VECTOR(0, count, {
        const tl_vector d_y = load(gradient + at, lanes);
        store(gradient + at, lanes, tl_leaky_relu_backward_vector(load(y + at, lanes), d_y, slope));
    });
}

/* (e^2x - 1) / (e^2x + 1) cancels near 0, so the Taylor series serves there. A NaN stays NaN. */
TL_INLINE tl_vector tanh_vector(tl_vector x) {
    const tl_vector e = tl_exp(tl_min(tl_splat(40), 2 * x)), square = x * x;
    const tl_vector series = (square * (-17.0F / 315) + 2.0F / 15) * square - 1.0F / 3;
    return tl_select(square < 0.04F, x + x * square * series, (e - 1) / (e + 1));
}

static void hyperbolic_tangent(const float *x, size_t count, float *y) {
    EACH_VECTOR(0, count, store(y + at, lanes, tanh_vector(load(x + at, lanes))););
}

static void tanh_backward(const float *y, size_t count, float *gradient) {
    EACH_VECTOR(0, count, {
        const tl_vector out = load(y + at, lanes);
        store(gradient + at, lanes, load(gradient + at, lanes) * (1 - out * out));
    });
}

/* A run is summed about its first item, so that a large mean does not swamp the variance. */
static void add_moments(const float *x, size_t count, double sums[2]) {
    for (size_t run = 0; run < count; run += RUN) {
        const float origin = x[run];
        const double items = (double)tl_size_min(RUN, count - run);
        vector_sum first = {0}, second = {0};
        EACH_VECTOR(run, tl_size_min(run + RUN, count), {
            const tl_vector item = addends_or(x, at, lanes, origin) - origin;
            accumulate(&first, item);
            accumulate(&second, item * item);
        });
        const double sum = total_of(first);
        sums[0] += sum + items * origin;
        sums[1] += total_of(second) + (2 * sum + items * origin) * origin;
    }
}

static void batch_norm(const float *x, size_t count, tl_channel_norm norm, float *y) {
    EACH_VECTOR(0, count, store(y + at, lanes, tl_batch_norm_vector(load(x + at, lanes), norm)););
}

static void add_batch_norm_sums(const float *x, const float *d_y, size_t count,
                                tl_channel_norm norm, double sums[2]) {
    for (size_t run = 0; run < count; run += RUN) {
        vector_sum plain = {0}, with_x = {0};
        EACH_VECTOR(run, tl_size_min(run + RUN, count), {
            const tl_vector centered = addends_or(x, at, lanes, 0) - norm.mean;
            const tl_vector d_t = tl_gradient_by_t(centered, addends_or(d_y, at, lanes, 0), norm);
            accumulate(&plain, d_t);
            accumulate(&with_x, d_t * centered);
        });
        sums[0] += total_of(plain);
        sums[1] += total_of(with_x);
    }
}

static void batch_norm_backward(const float *x, size_t count, tl_channel_norm norm,
                                float *gradient) {
    EACH_VECTOR(0, count, {
        const tl_vector d_y = load(gradient + at, lanes);
        store(gradient + at, lanes, tl_batch_norm_backward_vector(load(x + at, lanes), d_y, norm));
    });
}

static double squared_error(const float *x, const float *target, size_t count, float scale,
                            float *gradient) {
    double sum = 0;
    for (size_t run = 0; run < count; run += RUN) {
        vector_sum squares = {0};
        EACH_VECTOR(run, tl_size_min(run + RUN, count), {
            const tl_vector error = load(x + at, lanes) - load(target + at, lanes);
            store(gradient + at, lanes, load(gradient + at, lanes) + scale * error);
            accumulate(&squares, error * error);
        });
        sum += total_of(squares);
    }
    return sum;
}

static void scale_by(const float *x, size_t count, float factor, float *y) {
    EACH_VECTOR(0, count, store(y + at, lanes, factor * load(x + at, lanes)););
}

static void blend(float *y, float keep, float weight, const float *x, size_t count) {
    for (size_t i = 0; i < count; i++)
        y[i] = keep * y[i] + weight * x[i];
}

static void adam_update(const tl_adam *adam, const float *restrict gradient, size_t count,
                        float *restrict value, float *restrict mean, float *restrict square) {
    const float mean_gain = (float)(1 - adam->beta1), square_gain = (float)(1 - adam->beta2);
    const float rate = (float)adam->rate, epsilon = (float)adam->epsilon;
    for (size_t i = 0; i < count; i++) {
        mean[i] += mean_gain * (gradient[i] - mean[i]);
        square[i] += square_gain * (gradient[i] * gradient[i] - square[i]);
        value[i] -= rate * mean[i] / (sqrtf(square[i]) + epsilon);
    }
}

const tl_map_kernels TL_SIMD_BUILD(tl_maps) = {
    .leaky_relu = leaky_relu,
    .tanh = hyperbolic_tangent,
    .leaky_relu_backward = leaky_relu_backward,
    .tanh_backward = tanh_backward,
    .add_moments = add_moments,
    .batch_norm = batch_norm,
    .add_batch_norm_sums = add_batch_norm_sums,
    .batch_norm_backward = batch_norm_backward,
    .squared_error = squared_error,
    .scale = scale_by,
    .blend = blend,
    .adam = adam_update,
};
