#include "nn/fast/blocked.h"

#include "base/size.h"
#include "nn/fast/reading.h"
#include "nn/fast/shuffles.h"

enum { BLOCK = TL_CHANNEL_BLOCK };

/* The sum, hidden from the compiler. It would otherwise keep an address for each of the 16 channels
 * throughout a loop, and spill most of them. */
TL_INLINE size_t advance(size_t at, size_t step) {
    __asm__("" : "+r"(at));
    return at + step;
}

/* A row's last vector overlaps the one before it, so that nothing outside the row is touched. */
TL_INLINE void pack_by(const tl_reading how, tl_side side, tl_block_rows rows) {
    const size_t cols = side.shape.cols, plane = side.shape.rows * cols;
    for (size_t first = 0; first < BLOCK; first += TL_LANES)
        for (size_t y = rows.first; y < rows.end; y++)
            for (size_t next = 0; next < cols; next += TL_LANES) {
                const size_t x = tl_size_min(next, cols - TL_LANES);
                float *out = rows.pixels + (y - rows.first) * rows.pitch + x * BLOCK + first;
                size_t at = first * plane + y * cols + x;
                tl_vector square[TL_LANES];
                TL_UNROLL
                for (size_t i = 0; i < TL_LANES; i++, at = advance(at, plane))
                    square[i] = tl_read(tl_reader_of(how, &side, first + i), at);
                tl_transpose(square);
                TL_UNROLL
                for (size_t i = 0; i < TL_LANES; i++)
                    tl_store(out + i * BLOCK, square[i]);
            }
}

static void pack(tl_side from, tl_block_rows rows) {
    if (!from.norms)
        pack_by(TL_AS_IT_IS, from, rows);
    else if (!from.norm_inputs)
        pack_by(TL_THROUGH_NORM, from, rows);
    else
        pack_by(TL_BACK_THROUGH_NORM, from, rows);
}

TL_INLINE void unpack_by(const bool as_it_is, tl_block_rows rows, const float *bias, float slope,
                         tl_image_shape shape, float *image) {
    const size_t cols = shape.cols, plane = shape.rows * cols;
    for (size_t first = 0; first < BLOCK; first += TL_LANES) {
        const tl_vector biases = bias ? tl_load(bias + first) : tl_splat(0);
        for (size_t y = rows.first; y < rows.end; y++)
            for (size_t next = 0; next < cols; next += TL_LANES) {
                const size_t x = tl_size_min(next, cols - TL_LANES);
                const float *in = rows.pixels + (y - rows.first) * rows.pitch + x * BLOCK + first;
                tl_vector square[TL_LANES];
                TL_UNROLL
                for (size_t i = 0; i < TL_LANES; i++) {
                    const tl_vector pixel = tl_load(in + i * BLOCK);
                    square[i] = as_it_is ? pixel : tl_leaky_relu_vector(pixel + biases, slope);
                }
                tl_transpose(square);
                size_t at = first * plane + y * cols + x;
                TL_UNROLL
                for (size_t i = 0; i < TL_LANES; i++, at = advance(at, plane))
                    tl_store(image + at, square[i]);
            }
    }
}

static void unpack(tl_block_rows rows, const float *bias, float slope, tl_image_shape shape,
                   float *image) {
    if (!bias && slope == 1)
        unpack_by(true, rows, bias, slope, shape, image);
    else
        unpack_by(false, rows, bias, slope, shape, image);
}

/* c = a b, or c += a b, for a left operand that is blocked or the transpose of one block. Its
 * columns come in `groups` groups of `terms`, and item k of row i in group g is a[g a_step + i down
 * + k across]. */
typedef struct {
    const float *a;
    size_t down, across;
    size_t groups, terms, a_step;
    tl_blocked b, c;
    bool add;
    tl_prefetch_queue *queue;
} product;

/* A tile's sums are kept in registers, and leave room for a row of b and an item of a. */
enum { VECTORS = BLOCK / TL_LANES, SUMS = TL_REGISTERS == 32 ? 16 : 12 };

/* A cache line is prefetched for so many multiply-adds of a whole block, one at a time. A burst of
 * them would stall the products. */
enum { WORK_PER_LINE = 24 };

/* Where vector w of a tile's row lies in a matrix. */
TL_INLINE size_t place_of(size_t w, tl_blocked m) {
    return w / VECTORS * m.step + w % VECTORS * TL_LANES;
}

/* `height` rows of c from `row` on, in `blocks` blocks from `block` on. */
TL_INLINE void multiply_tile(product p, size_t row, const size_t height, size_t block,
                             const size_t blocks) {
    const size_t width = blocks * VECTORS;
    const float *b = p.b.data + block * p.b.step;
    float *c = p.c.data + block * p.c.step + row * BLOCK;
    const size_t pace = height * blocks * BLOCK / WORK_PER_LINE; /* floats for each term */
    const float *wanted = tl_dequeue(p.queue, pace * p.b.rows, b);
    tl_vector sums[SUMS] = {0};
    for (size_t group = 0; group < p.groups; group++) {
        const float *a = p.a + group * p.a_step + row * p.down;
        for (size_t k = 0; k < p.terms; k++, a += p.across, b += BLOCK, wanted += pace) {
            tl_fetch_ahead(wanted, 0);
            TL_UNROLL
            for (size_t i = 0; i < height * width; i++)
                sums[i] += a[i / width * p.down] * tl_load(b + place_of(i % width, p.b));
        }
    }
    TL_UNROLL
    for (size_t i = 0; i < height * width; i++) {
        float *out = c + i / width * BLOCK + place_of(i % width, p.c);
        tl_store(out, p.add ? tl_load(out) + sums[i] : sums[i]);
    }
}

/* Ever lower tiles take the rows that are left. */
TL_INLINE void multiply_blocks(product p, size_t block, const size_t blocks) {
    const size_t height = SUMS / (blocks * VECTORS);
    size_t row = 0;
    for (; row + height <= p.c.rows; row += height)
        multiply_tile(p, row, height, block, blocks);
    TL_UNROLL
    for (size_t halvings = 0; halvings < 4; halvings++) {
        const size_t lower = 8 >> halvings;
        if (lower < height && row + lower <= p.c.rows) {
            multiply_tile(p, row, lower, block, blocks);
            row += lower;
        }
    }
}

/* A tile is at least two vectors wide if it can be, since each item of a is then used twice. */
TL_INLINE void multiply_all(product p) {
    size_t block = 0;
    for (; VECTORS == 1 && block + 2 <= p.c.blocks; block += 2)
        multiply_blocks(p, block, 2);
    for (; block < p.c.blocks; block++)
        multiply_blocks(p, block, 1);
}

static void multiply(const tl_blocked *a, const tl_blocked *b, bool add, const tl_blocked *c,
                     tl_prefetch_queue *queue) {
    if (add)
        multiply_all((product){a->data, BLOCK, 1, a->blocks, BLOCK, a->step, *b, *c, true, queue});
    else
        multiply_all((product){a->data, BLOCK, 1, a->blocks, BLOCK, a->step, *b, *c, false, queue});
}

/* Each block of a gives 16 rows of c. */
static void add_transposed(const tl_blocked *a, const tl_blocked *b, const tl_blocked *c,
                           tl_prefetch_queue *queue) {
    for (size_t block = 0; block < a->blocks; block++) {
        const tl_blocked rows = {c->data + block * BLOCK * BLOCK, BLOCK, c->blocks, c->step};
        multiply_all(
            (product){a->data + block * a->step, 1, BLOCK, 1, a->rows, 0, *b, rows, true, queue});
    }
}

const tl_blocked_kernels TL_SIMD_BUILD(tl_blocked_table) = {pack, unpack, multiply, add_transposed};
