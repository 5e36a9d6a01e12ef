#include "nn/fast/forms.h"

#include "base/vector.h"

enum { BLOCK = TL_CHANNEL_BLOCK, MOST = 7, TAPS = 9 };

/* The forms of a tile along one axis. Each is a constant wherever it is used, so that the loops
 * below unroll and only the additions remain. */
typedef struct {
    size_t forms, pixels;
    size_t advance; /* pixels from one tile to the next */
    float factors[MOST][MOST];
} transform;

// clang-format off
static const transform DOWN_SOURCE = {7, 7, 6, {{1, 0,  0, 0, -1, 0, 0},
                                                {0, 0,  1, 0,  1, 0, 0},
                                                {0, 0, -1, 0,  1, 0, 0},
                                                {0, 0, -1, 0,  0, 0, 1},
                                                {0, 1,  0, 0,  0, 0, 0},
                                                {0, 0,  0, 1,  0, 0, 0},
                                                {0, 0,  0, 0,  0, 1, 0}}};

static const transform DOWN_TARGET = {5, 3, 3, {{1,  0, 0},
                                                {1,  1, 1},
                                                {1, -1, 1},
                                                {0,  0, 1},
                                                {0,  1, 0}}};

/* Its third row is d1 - d2, since the weight's form is (g1 - g0) / 2 in this direction. */
static const transform UP_SOURCE = {7, 4, 3, {{1,  0, -1, 0},
                                              {0,  1,  1, 0},
                                              {0,  1, -1, 0},
                                              {0, -1,  0, 1},
                                              {1,  0,  0, 0},
                                              {0,  1,  0, 0},
                                              {0,  0,  1, 0}}};

static const transform UP_TARGET = {7, 6, 6, {{0, 1, 0,  0, 0, 0},
                                              {0, 1, 0,  1, 0, 1},
                                              {0, 1, 0, -1, 0, 1},
                                              {0, 0, 0,  0, 0, 1},
                                              {1, 0, 0,  0, 0, 0},
                                              {0, 0, 1,  0, 0, 0},
                                              {0, 0, 0,  0, 1, 0}}};

static const transform WEIGHT = {5, 3, 3, {{1,    0,  0},
                                           {0.5F, 0,  0.5F},
                                           {0.5F, 0, -0.5F},
                                           {0,    0,  1},
                                           {0,    1,  0}}};
// clang-format on

typedef enum { TO_FORMS, TO_PIXELS } direction;

/* A square of vectors. */
typedef struct {
    float *first;
    size_t side, down, across;
} square;

/* Output i along one axis, from `count` inputs that lie `step` floats apart. */
TL_INLINE tl_vector output_of(const transform *by, const direction way, const size_t i,
                              const float *inputs, const size_t count, size_t step) {
    tl_vector sum = tl_splat(-0.0F); /* unlike 0, adding this changes nothing, and costs nothing */
    TL_UNROLL
    for (size_t k = 0; k < count; k++) {
        const float factor = way == TO_FORMS ? by->factors[i][k] : by->factors[k][i];
        if (factor != 0)
            sum += factor * tl_load(inputs + k * step);
    }
    return sum;
}

/* Transforms down the columns, and then along the rows. */
TL_INLINE void transform_square(const transform *by, const direction way, square pixels,
                                square forms) {
    const square in = way == TO_FORMS ? pixels : forms, out = way == TO_FORMS ? forms : pixels;
    TL_UNROLL
    for (size_t row = 0; row < out.side; row++) {
        float line[MOST * TL_LANES];
        TL_UNROLL
        for (size_t col = 0; col < in.side; col++)
            tl_store(line + col * TL_LANES,
                     output_of(by, way, row, in.first + col * in.across, in.side, in.down));
        TL_UNROLL
        for (size_t col = 0; col < out.side; col++)
            tl_store(out.first + row * out.down + col * out.across,
                     output_of(by, way, col, line, in.side, TL_LANES));
    }
}

TL_INLINE void transform_row(const transform *by, const direction way, tl_tile_row row) {
    for (size_t tile = 0; tile < row.tiles; tile++)
        for (size_t at = 0; at < BLOCK; at += TL_LANES)
            transform_square(by, way,
                             (square){row.pixels + tile * by->advance * BLOCK + at, by->pixels,
                                      row.pitch, BLOCK},
                             (square){row.forms + tile * BLOCK + at, by->forms,
                                      by->forms * TL_FORM_STEP, TL_FORM_STEP});
}

/* The taps that join one source to a block of targets go through the layout [3, 3, block]. */
TL_INLINE void transform_taps(const direction way, float *taps, size_t target_step, square forms) {
    float block[TAPS * BLOCK];
    for (size_t target = 0; way == TO_FORMS && target < BLOCK; target++)
        for (size_t tap = 0; tap < TAPS; tap++)
            block[tap * BLOCK + target] = taps[target * target_step + tap];
    for (size_t at = 0; at < BLOCK; at += TL_LANES, forms.first += TL_LANES)
        transform_square(&WEIGHT, way,
                         (square){block + at, WEIGHT.pixels, WEIGHT.pixels * BLOCK, BLOCK}, forms);
    for (size_t target = 0; way == TO_PIXELS && target < BLOCK; target++)
        for (size_t tap = 0; tap < TAPS; tap++)
            taps[target * target_step + tap] += block[tap * BLOCK + target];
}

TL_INLINE void transform_weight(const direction way, tl_weight_taps weight, float *forms) {
    const size_t pairs = weight.sources * weight.targets;
    for (size_t target = 0; target < weight.targets; target += BLOCK)
        for (size_t source = 0; source < weight.sources; source++, forms += BLOCK)
            transform_taps(
                way, weight.taps + source * weight.source_step + target * weight.target_step,
                weight.target_step, (square){forms, WEIGHT.forms, WEIGHT.forms * pairs, pairs});
}

static void source_forms(bool upward, tl_tile_row row) {
    if (upward)
        transform_row(&UP_SOURCE, TO_FORMS, row);
    else
        transform_row(&DOWN_SOURCE, TO_FORMS, row);
}

static void target_forms(bool upward, tl_tile_row row) {
    if (upward)
        transform_row(&UP_TARGET, TO_FORMS, row);
    else
        transform_row(&DOWN_TARGET, TO_FORMS, row);
}

static void weight_forms(tl_weight_taps weight, float *forms) {
    transform_weight(TO_FORMS, weight, forms);
}

static void target_pixels(bool upward, tl_tile_row row) {
    if (upward)
        transform_row(&UP_TARGET, TO_PIXELS, row);
    else
        transform_row(&DOWN_TARGET, TO_PIXELS, row);
}

static void add_weight_taps(tl_weight_taps weight, float *forms) {
    transform_weight(TO_PIXELS, weight, forms);
}

const tl_form_kernels TL_SIMD_BUILD(tl_forms) = {source_forms, target_forms, weight_forms,
                                                 target_pixels, add_weight_taps};
