#include "nn/plane_maps.h"

#include <math.h>

#include "base/vector.h"

TL_INLINE tl_vector apply(tl_ramp ramp, tl_vector x) {
    const tl_vector t = x * ramp.scale + ramp.shift;
    return tl_select(t > 0, t, t * ramp.slope);
}

TL_INLINE tl_vector gradient_by_t(tl_ramp ramp, tl_vector x, tl_vector d_y) {
    return tl_select(x * ramp.scale + ramp.shift > 0, d_y, d_y * ramp.slope);
}

/* Stores the ramp of x at row[at], with zeros from row[cols] on. Those may spill into the rows
 * below, which are written later. */
TL_INLINE void put(float *row, size_t at, size_t cols, tl_ramp ramp, tl_vector x) {
    static const int32_t lane_numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    tl_mask lane;
    memcpy(&lane, lane_numbers, sizeof lane);
    tl_store(row + at, tl_select(lane < (int32_t)cols - (int32_t)at, apply(ramp, x), tl_splat(0)));
}

/* The lanes of two vectors that interleave them, and that take every second one. */
#if TL_LANES == 16
#define EACH_LANE(f, n)                                                                            \
    f(0, n), f(1, n), f(2, n), f(3, n), f(4, n), f(5, n), f(6, n), f(7, n), f(8, n), f(9, n),      \
        f(10, n), f(11, n), f(12, n), f(13, n), f(14, n), f(15, n)
#elif TL_LANES == 8
#define EACH_LANE(f, n) f(0, n), f(1, n), f(2, n), f(3, n), f(4, n), f(5, n), f(6, n), f(7, n)
#else
#define EACH_LANE(f, n) f(0, n), f(1, n), f(2, n), f(3, n)
#endif
#define INTERLEAVED(lane, half) ((lane) % 2 * TL_LANES + ((lane) + (half)*TL_LANES) / 2)
#define EVERY_SECOND(lane, first) (2 * (lane) + (first))
#define SHUFFLE(a, b, pattern, n) __builtin_shufflevector(a, b, EACH_LANE(pattern, n))

TL_INLINE void merge_row(const float *even, const float *odd, tl_ramp ramp, float *out,
                         size_t cols) {
    for (size_t at = 0; at < cols; at += 2 * TL_LANES) {
        const tl_vector a = tl_load(even + at / 2), b = tl_load(odd + at / 2);
        put(out, at, cols, ramp, SHUFFLE(a, b, INTERLEAVED, 0));
        put(out, at + TL_LANES, cols, ramp, SHUFFLE(a, b, INTERLEAVED, 1));
    }
}

TL_INLINE void split_row(const float *in, tl_ramp ramp, float *even, float *odd, size_t cols) {
    for (size_t at = 0; at < cols; at += 2 * TL_LANES) {
        const tl_vector a = tl_load(in + at), b = tl_load(in + at + TL_LANES);
        put(even, at / 2, (cols + 1) / 2, ramp, SHUFFLE(a, b, EVERY_SECOND, 0));
        put(odd, at / 2, cols / 2, ramp, SHUFFLE(a, b, EVERY_SECOND, 1));
    }
}

/* Where an image's row starts; in a split layout, its even columns. */
TL_INLINE size_t row_start(tl_planes layout, size_t row) {
    return layout.split == 1 ? row * layout.pitch
                             : row % 2 * 2 * layout.stride + row / 2 * layout.pitch;
}

static void regroup(const tl_planes *from, const float *x, tl_ramp ramp, const tl_planes *to,
                    float *y) {
    const tl_planes source = *from, target = *to;
    const size_t cols = source.size.cols;
    for (size_t row = 0; row < source.size.rows; row++) {
        const float *in = x + row_start(source, row);
        float *out = y + row_start(target, row);
        if (source.split == 2)
            merge_row(in, in + source.stride, ramp, out, cols);
        else if (target.split == 2)
            split_row(in, ramp, out, out + target.stride, cols);
        else
            for (size_t at = 0; at < cols; at += TL_LANES)
                put(out, at, cols, ramp, tl_load(in + at));
    }
}

/* Sums are float32 over a run of this many items, and float64 from there on. */
enum { RUN = 2048 };

TL_INLINE size_t run_end(size_t at, size_t count) {
    return at + RUN < count ? at + RUN : count;
}

static void add_moments(const float *x, size_t count, double sums[2]) {
    for (size_t at = 0; at < count;) {
        tl_vector first = {0}, second = {0};
        for (const size_t end = run_end(at, count); at < end; at += TL_LANES) {
            first += tl_load(x + at);
            second += tl_load(x + at) * tl_load(x + at);
        }
        sums[0] += tl_sum_lanes(first);
        sums[1] += tl_sum_lanes(second);
    }
}

static void add_ramp_sums(const float *x, const float *d_y, size_t count, tl_ramp ramp,
                          double sums[2]) {
    for (size_t at = 0; at < count;) {
        tl_vector plain = {0}, with_x = {0};
        for (const size_t end = run_end(at, count); at < end; at += TL_LANES) {
            const tl_vector g = gradient_by_t(ramp, tl_load(x + at), tl_load(d_y + at));
            plain += g;
            with_x += g * tl_load(x + at);
        }
        sums[0] += tl_sum_lanes(plain);
        sums[1] += tl_sum_lanes(with_x);
    }
}

static void return_through_ramp(float *x, const float *d_y, const float *mask, size_t count,
                                tl_ramp ramp, tl_ramp_return back) {
    for (size_t at = 0; at < count; at += TL_LANES) {
        const tl_vector in = tl_load(x + at), g = gradient_by_t(ramp, in, tl_load(d_y + at));
        const tl_vector d_x = g * back.of_gradient + (in * back.of_input + back.constant);
        tl_store(x + at, d_x * tl_load(mask + at));
    }
}

static void squash(float *x, float bias, const float *mask, size_t count) {
    for (size_t at = 0; at < count; at += TL_LANES) {
        const tl_vector e = tl_exp(tl_min(tl_splat(40), 2 * (tl_load(x + at) + bias)));
        tl_store(x + at, (e - 1) / (e + 1) * tl_load(mask + at));
    }
}

static void return_through_squash(float *y, const float *d_y, const float *target, float weight,
                                  size_t count, double sums[2]) {
    for (size_t at = 0; at < count;) {
        tl_vector gradients = {0}, squares = {0};
        for (const size_t end = run_end(at, count); at < end; at += TL_LANES) {
            const tl_vector out = tl_load(y + at), error = out - tl_load(target + at);
            const tl_vector d_x = (tl_load(d_y + at) + error * weight) * (1 - out * out);
            tl_store(y + at, d_x);
            gradients += d_x;
            squares += error * error;
        }
        sums[0] += tl_sum_lanes(gradients);
        sums[1] += tl_sum_lanes(squares);
    }
}

static double dot(const float *x, const float *y, size_t count) {
    double sum = 0;
    for (size_t at = 0; at < count;) {
        tl_vector products = {0};
        for (const size_t end = run_end(at, count); at < end; at += TL_LANES)
            products += tl_load(x + at) * tl_load(y + at);
        sum += tl_sum_lanes(products);
    }
    return sum;
}

static void add_scaled(float *restrict y, float weight, const float *restrict x, size_t count) {
    for (size_t i = 0; i < count; i++)
        y[i] += weight * x[i];
}

/* Adam's constants in float32. */
typedef struct {
    float mean_gain, square_gain, rate, epsilon;
} adam_step;

TL_INLINE adam_step narrowed(const tl_adam *adam) {
    return (adam_step){(float)(1 - adam->beta1), (float)(1 - adam->beta2), (float)adam->rate,
                       (float)adam->epsilon};
}

TL_INLINE void update_one(adam_step adam, float gradient, float *value, float *mean,
                          float *square) {
    *mean += adam.mean_gain * (gradient - *mean);
    *square += adam.square_gain * (gradient * gradient - *square);
    *value -= adam.rate * *mean / (sqrtf(*square) + adam.epsilon);
}

static void update(const tl_adam *adam, const float *restrict gradient, size_t count,
                   float *restrict value, float *restrict mean, float *restrict square) {
    const adam_step step = narrowed(adam);
    for (size_t i = 0; i < count; i++)
        update_one(step, gradient[i], value + i, mean + i, square + i);
}

static void dense_forward(const float x[restrict TL_PLANE_BATCH], const float *restrict weight,
                          size_t count, float *restrict y) {
    size_t at = 0;
    for (; at + TL_LANES <= count; at += TL_LANES) {
        const tl_vector w = tl_load(weight + at);
        tl_fetch_ahead(weight + at, count);
        TL_UNROLL
        for (size_t image = 0; image < TL_PLANE_BATCH; image++)
            tl_store(y + image * count + at, tl_load(y + image * count + at) + x[image] * w);
    }
    for (size_t image = 0; image < TL_PLANE_BATCH; image++)
        add_scaled(y + image * count + at, x[image], weight + at, count - at);
}

static void dense_update(const tl_adam *adam, const float x[restrict TL_PLANE_BATCH],
                         const float *restrict d_y, size_t count, float *restrict value,
                         float *restrict mean, float *restrict square) {
    const adam_step step = narrowed(adam);
    for (size_t i = 0; i < count; i++) {
        float gradient = 0;
        TL_UNROLL
        for (size_t image = 0; image < TL_PLANE_BATCH; image++)
            gradient += x[image] * d_y[image * count + i];
        update_one(step, gradient, value + i, mean + i, square + i);
    }
}

const tl_plane_map_kernels TL_SIMD_BUILD(tl_plane_maps) = {
    .regroup = regroup,
    .add_moments = add_moments,
    .add_ramp_sums = add_ramp_sums,
    .return_through_ramp = return_through_ramp,
    .squash = squash,
    .return_through_squash = return_through_squash,
    .dot = dot,
    .add_scaled = add_scaled,
    .adam = update,
    .dense_forward = dense_forward,
    .dense_update = dense_update,
};
