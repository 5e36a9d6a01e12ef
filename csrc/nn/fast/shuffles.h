/* Moves between the lanes of vectors. */
#pragma once

#include "base/vector.h"

/* A pattern says for each lane of the result which lane of two vectors, end to end, it takes. */
#if TL_LANES == 16
#define EACH_LANE(f, n)                                                                            \
    f(0, n), f(1, n), f(2, n), f(3, n), f(4, n), f(5, n), f(6, n), f(7, n), f(8, n), f(9, n),      \
        f(10, n), f(11, n), f(12, n), f(13, n), f(14, n), f(15, n)
#elif TL_LANES == 8
#define EACH_LANE(f, n) f(0, n), f(1, n), f(2, n), f(3, n), f(4, n), f(5, n), f(6, n), f(7, n)
#else
#define EACH_LANE(f, n) f(0, n), f(1, n), f(2, n), f(3, n)
#endif
#define SHUFFLE(a, b, pattern, n) __builtin_shufflevector(a, b, EACH_LANE(pattern, n))
#define SHUFFLE_BY(a, b, pattern, n) ((n) ? SHUFFLE(a, b, pattern, 1) : SHUFFLE(a, b, pattern, 0))

#define INTERLEAVED(lane, half) ((lane) % 2 * TL_LANES + ((lane) + (half)*TL_LANES) / 2)
#define EVERY_SECOND(lane, first) (2 * (lane) + (first))

/* Patterns within each group of four lanes, and of whole groups. Each is one quick instruction. */
#define ZIPPED(lane, half) ((lane) % 2 * TL_LANES + (lane) / 4 * 4 + (lane) % 4 / 2 + 2 * (half))
#define UNZIPPED(lane, first)                                                                      \
    ((lane) % 4 / 2 * TL_LANES + (lane) / 4 * 4 + (lane) % 2 * 2 + (first))
#define PAIRS(lane, half) ((lane) % 4 / 2 * TL_LANES + (lane) / 4 * 4 + (lane) % 2 + 2 * (half))
#define EVERY_SECOND_GROUP(lane, first) (((lane) / 4 * 2 + (first)) * 4 + (lane) % 4)

/* AVX2 has no shuffle of two whole vectors, and the compiler's stand-in is slow. So there the next
 * two functions move lanes within their groups, and the groups apart from that. */
TL_INLINE tl_vector tl_every_second(tl_vector a, tl_vector b, size_t first) {
    if (TL_LANES != 8)
        return SHUFFLE_BY(a, b, EVERY_SECOND, first);
    return SHUFFLE_BY(SHUFFLE(a, b, EVERY_SECOND_GROUP, 0), SHUFFLE(a, b, EVERY_SECOND_GROUP, 1),
                      UNZIPPED, first);
}

TL_INLINE tl_vector tl_interleaved(tl_vector a, tl_vector b, size_t half) {
    if (TL_LANES != 8)
        return SHUFFLE_BY(a, b, INTERLEAVED, half);
    return SHUFFLE_BY(SHUFFLE(a, b, ZIPPED, 0), SHUFFLE(a, b, ZIPPED, 1), EVERY_SECOND_GROUP, half);
}

#define ITSELF(lane, unused) (lane)

TL_INLINE tl_mask tl_lane_numbers(void) {
    return (tl_mask){EACH_LANE(ITSELF, 0)};
}

/* A row of `count` items may end with a vector that overlaps the one before it. These are its lanes
 * that do not. */
TL_INLINE tl_mask tl_new_lanes(size_t count) {
    return tl_lane_numbers() >= (int32_t)(TL_LANES - count % TL_LANES);
}

/* The sum of the lanes of each of `count` vectors, in the first lanes of the result. `count` is a
 * constant power of 2, at most TL_LANES. The vectors are overwritten. */
TL_INLINE tl_vector tl_sum_each(tl_vector *vectors, size_t count) {
    TL_UNROLL
    for (size_t lanes = TL_LANES; lanes > 1; lanes /= 2) {
        const size_t pairs = (count + 1) / 2;
        TL_UNROLL
        for (size_t i = 0; i < pairs; i++) {
            const tl_vector a = vectors[2 * i], b = vectors[count > 1 ? 2 * i + 1 : 0];
            vectors[i] = tl_every_second(a, b, 0) + tl_every_second(a, b, 1);
        }
        count = pairs;
    }
    return vectors[0];
}

/* Exchanges the rows and the columns of a square of vectors: first within each 4 x 4 block, and
 * then the blocks. */
TL_INLINE void tl_transpose(tl_vector rows[TL_LANES]) {
    TL_UNROLL
    for (tl_vector *four = rows; four < rows + TL_LANES; four += 4) {
        const tl_vector a = SHUFFLE(four[0], four[1], ZIPPED, 0),
                        b = SHUFFLE(four[2], four[3], ZIPPED, 0);
        const tl_vector c = SHUFFLE(four[0], four[1], ZIPPED, 1),
                        d = SHUFFLE(four[2], four[3], ZIPPED, 1);
        four[0] = SHUFFLE(a, b, PAIRS, 0);
        four[1] = SHUFFLE(a, b, PAIRS, 1);
        four[2] = SHUFFLE(c, d, PAIRS, 0);
        four[3] = SHUFFLE(c, d, PAIRS, 1);
    }
    TL_UNROLL
    for (size_t apart = 4; apart < TL_LANES; apart *= 2) {
        TL_UNROLL
        for (size_t pair = 0; pair < TL_LANES / 2; pair++) {
            tl_vector *row = rows + pair + pair / apart * apart;
            const tl_vector a = row[0], b = row[apart];
            row[0] = SHUFFLE(a, b, EVERY_SECOND_GROUP, 0);
            row[apart] = SHUFFLE(a, b, EVERY_SECOND_GROUP, 1);
        }
    }
}
