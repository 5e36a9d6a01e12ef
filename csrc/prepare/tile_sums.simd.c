/* Each column of a strip has sums of its own, so that the compiler can take a row in vectors. */
#include "prepare/tile_sums.h"

#include "base/vector.h"

enum { STRIP = 64 };

static tl_tile_sums sum(const float *picture, const float *frame, size_t cols, int side) {
    double products[TL_TILE_TERMS][STRIP] = {0}, squares[STRIP] = {0};
    const float picture_corner = *picture, frame_corner = *frame;
    for (int y = 0; y < side; y++, picture += cols, frame += cols)
        for (int left = 0; left < side; left += STRIP) {
            const int width = side - left < STRIP ? side - left : STRIP;
            for (int x = 0; x < width; x++) {
                double terms[TL_TILE_TERMS];
                tl_tile_terms(picture + left + x, cols, picture_corner, left + x, y, terms);
                const double value = frame[left + x] - frame_corner;
                TL_UNROLL
                for (int i = 0; i < TL_TILE_TERMS; i++)
                    products[i][x] += value * terms[i];
                squares[x] += value * value;
            }
        }
    tl_tile_sums sums = {0};
    for (int x = 0; x < side && x < STRIP; x++) {
        for (int i = 0; i < TL_TILE_TERMS; i++)
            sums.products[i] += products[i][x];
        sums.squares += squares[x];
    }
    return sums;
}

const tl_tile_sum_kernels TL_SIMD_BUILD(tl_tile_sum_table) = {sum};
