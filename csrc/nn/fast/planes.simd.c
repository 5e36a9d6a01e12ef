#include "nn/fast/planes.h"

#include "base/size.h"
#include "nn/fast/reading.h"
#include "nn/fast/shuffles.h"

/* It may write up to a vector too far, into a row or a margin that is written later. */
TL_INLINE void zero(float *row, size_t from, size_t end) {
    for (size_t at = from; at < end; at += TL_LANES)
        tl_store(row + at, tl_splat(0));
}

/* How many cells of a row are moved as vectors. The last vector overlaps the one before it, so that
 * nothing outside the image's row is touched. */
TL_INLINE size_t vector_cells(size_t cols, size_t stride) {
    const size_t cells = stride == 1 ? cols : stride == 2 ? cols / 2 : 0;
    return cells >= TL_LANES ? cells : 0;
}

/* Whether a row is shorter than one vector for each phase, and has `room` for those all the same.
 * They then run on into the rows below. */
TL_INLINE bool runs_on(size_t cols, size_t stride, size_t room) {
    return stride <= 2 && cols < stride * TL_LANES && room >= stride * TL_LANES;
}

/* Deals the `cols` pixels from `start` on out to the planes of their `stride` column phases. */
TL_INLINE void pack_row(tl_plane_layout layout, const size_t stride, tl_reader from, size_t start,
                        size_t cols, float *out) {
    const size_t cells = vector_cells(cols, stride);
    for (size_t phase = 0; phase < stride; phase++)
        zero(out + phase * layout.plane, cells, layout.pitch);
    for (size_t next = 0; next < cells; next += TL_LANES) {
        const size_t at = tl_size_min(next, cells - TL_LANES);
        const tl_vector a = tl_read(from, start + stride * at);
        if (stride == 1) {
            tl_store(out + at, a);
        } else {
            const tl_vector b = tl_read(from, start + 2 * at + TL_LANES);
            tl_store(out + at, tl_every_second(a, b, 0));
            tl_store(out + layout.plane + at, tl_every_second(a, b, 1));
        }
    }
    for (size_t col = cells * stride; col < cols; col++)
        out[col % stride * layout.plane + col / stride] = tl_read_one(from, start + col);
}

/* As pack_row, for a row that runs on. The lanes past its end become zeros. */
TL_INLINE void pack_short_row(tl_plane_layout layout, const size_t stride, tl_reader from,
                              size_t start, float *out) {
    const tl_vector a = tl_read(from, start);
    const tl_vector b = stride == 2 ? tl_read(from, start + TL_LANES) : a;
    for (size_t phase = 0; phase < stride; phase++, out += layout.plane) {
        const tl_vector cells = stride == 1 ? a : tl_every_second(a, b, phase);
        const int32_t count = (int32_t)((layout.cols + stride - 1 - phase) / stride);
        tl_store(out, tl_select(tl_lane_numbers() < count, cells, tl_splat(0)));
        zero(out, TL_LANES, layout.pitch);
    }
}

TL_INLINE void pack_by(const size_t stride, tl_plane_layout layout, tl_reader from, ptrdiff_t first,
                       size_t count, float *planes) {
    for (size_t row = 0; row < count * stride; row++) {
        const size_t y = (size_t)first * stride + row; /* above the image, this wraps round */
        float *out = planes + row % stride * stride * layout.plane + row / stride * layout.pitch;
        if (y < layout.rows && runs_on(layout.cols, stride, (layout.rows - y) * layout.cols))
            pack_short_row(layout, stride, from, y * layout.cols, out);
        else
            pack_row(layout, stride, from, y * layout.cols, y < layout.rows ? layout.cols : 0, out);
    }
    for (size_t phase = 0; phase < stride * stride; phase++) {
        zero(planes + phase * layout.plane - layout.margin, 0, layout.margin);
        zero(planes + phase * layout.plane + count * layout.pitch, 0, layout.margin);
    }
}

TL_INLINE void pack_from(tl_reader from, tl_plane_layout layout, ptrdiff_t first, size_t count,
                         float *planes) {
    if (layout.stride == 1)
        pack_by(1, layout, from, first, count, planes);
    else if (layout.stride == 2)
        pack_by(2, layout, from, first, count, planes);
    else
        pack_by(layout.stride, layout, from, first, count, planes);
}

/* Each way of reading, and each of the two common strides, is compiled apart. */
static void pack(tl_plane_layout layout, tl_side source, ptrdiff_t first, size_t count,
                 float *planes) {
    if (!source.norms)
        pack_from(tl_reader_of(TL_AS_IT_IS, &source, 0), layout, first, count, planes);
    else if (!source.norm_inputs)
        pack_from(tl_reader_of(TL_THROUGH_NORM, &source, 0), layout, first, count, planes);
    else
        pack_from(tl_reader_of(TL_BACK_THROUGH_NORM, &source, 0), layout, first, count, planes);
}

TL_INLINE void unpack_by(const size_t stride, tl_plane_layout layout, const float *planes,
                         size_t first, size_t count, float bias, float slope, float *image) {
    const size_t end = tl_size_min((first + count) * stride, layout.rows);
    for (size_t row = 0; first * stride + row < end; row++) {
        const size_t room = (end - first * stride - row) * layout.cols; /* within the band */
        const size_t cells =
            runs_on(layout.cols, stride, room) ? TL_LANES : vector_cells(layout.cols, stride);
        const float *in =
            planes + row % stride * stride * layout.plane + row / stride * layout.pitch;
        float *out = image + (first * stride + row) * layout.cols;
        for (size_t next = 0; next < cells; next += TL_LANES) {
            const size_t at = tl_size_min(next, cells - TL_LANES);
            const tl_vector a = tl_leaky_relu_vector(tl_load(in + at) + bias, slope);
            if (stride == 1) {
                tl_store(out + at, a);
            } else {
                const tl_vector b =
                    tl_leaky_relu_vector(tl_load(in + layout.plane + at) + bias, slope);
                tl_store(out + 2 * at, tl_interleaved(a, b, 0));
                tl_store(out + 2 * at + TL_LANES, tl_interleaved(a, b, 1));
            }
        }
        for (size_t col = cells * stride; col < layout.cols; col++) {
            const float item = in[col % stride * layout.plane + col / stride];
            out[col] = tl_leaky_relu_vector(tl_splat(item + bias), slope)[0];
        }
    }
}

static void unpack(tl_plane_layout layout, const float *planes, size_t first, size_t count,
                   float bias, float slope, float *image) {
    if (layout.stride == 1)
        unpack_by(1, layout, planes, first, count, bias, slope, image);
    else if (layout.stride == 2)
        unpack_by(2, layout, planes, first, count, bias, slope, image);
    else
        unpack_by(layout.stride, layout, planes, first, count, bias, slope, image);
}

/* A tile of HEIGHT x WIDTH sums fills three quarters of the registers; its operands take the rest.
 */
enum { HEIGHT = TL_REGISTERS / 4, WIDTH = 3, LONG = 3 * WIDTH };

/* `width` vectors from `at` on, of `height` channels from `first` on. */
TL_INLINE void combine_tile(tl_plane_terms terms, const float *weights, tl_plane_channels channels,
                            size_t at, const size_t width, size_t first, const size_t height,
                            tl_prefetch_queue *queue) {
    const size_t pace = TL_LANES; /* floats prefetched for each term */
    const float *wanted = tl_dequeue(queue, terms.count * pace, weights);
    tl_vector sums[HEIGHT * WIDTH] = {0};
    weights += first;
    for (size_t k = 0; k < terms.count; k++, weights += channels.count) {
        const float *term = terms.base + at + terms.offsets[k];
        tl_fetch_ahead(wanted, k * pace);
        TL_UNROLL
        for (size_t i = 0; i < height * width; i++)
            sums[i] += weights[i / width] * tl_load(term + i % width * TL_LANES);
    }
    float *out = channels.base + first * channels.step + at;
    wanted = tl_dequeue(queue, height * width * TL_LANES, weights);
    TL_UNROLL
    for (size_t i = 0; i < height * width; i++) {
        tl_store(out + i / width * channels.step + i % width * TL_LANES, sums[i]);
        tl_fetch_ahead(wanted, i * TL_LANES);
    }
}

static void combine(tl_plane_terms terms, const float *weights, tl_plane_channels channels,
                    size_t length, tl_prefetch_queue *queue) {
    const size_t tiled = channels.count / (HEIGHT / 2) * (HEIGHT / 2);
    for (size_t at = 0; at < length; at += WIDTH * TL_LANES) {
        size_t first = 0;
        for (; first + HEIGHT <= tiled; first += HEIGHT)
            combine_tile(terms, weights, channels, at, WIDTH, first, HEIGHT, queue);
        if (first < tiled)
            combine_tile(terms, weights, channels, at, WIDTH, first, HEIGHT / 2, queue);
    }
    /* A lone channel takes a longer tile, or each of its few sums would wait for the one before. */
    for (size_t channel = tiled; channel < channels.count; channel++) {
        size_t at = 0;
        for (; at + LONG * TL_LANES <= length; at += LONG * TL_LANES)
            combine_tile(terms, weights, channels, at, LONG, channel, 1, queue);
        for (; at < length; at += WIDTH * TL_LANES)
            combine_tile(terms, weights, channels, at, WIDTH, channel, 1, queue);
    }
}

/* Every term against `height` channels from `first` on, WIDTH terms at a time. */
TL_INLINE void correlate_tiles(tl_plane_terms terms, tl_plane_channels channels, size_t length,
                               float *products, size_t first, const size_t height,
                               tl_prefetch_queue *queue) {
    const float *planes = channels.base + first * channels.step;
    for (size_t k = 0; k < terms.count; k += WIDTH) {
        tl_vector sums[WIDTH][HEIGHT] = {0};
        const float *wanted = tl_dequeue(queue, length, planes);
        for (size_t at = 0; at < length; at += TL_LANES) {
            tl_fetch_ahead(wanted, at);
            tl_vector x[WIDTH];
            TL_UNROLL
            for (size_t w = 0; w < WIDTH; w++)
                x[w] = tl_load(terms.base + terms.offsets[k + w] + at);
            TL_UNROLL
            for (size_t h = 0; h < height; h++) {
                const tl_vector y = tl_load_once(planes + h * channels.step + at);
                TL_UNROLL
                for (size_t w = 0; w < WIDTH; w++)
                    sums[w][h] += y * x[w];
            }
        }
        TL_UNROLL
        for (size_t w = 0; w < WIDTH; w++) {
            float *out = products + (k + w) * channels.count + first;
            const tl_vector totals = tl_sum_each(sums[w], height);
            float items[HEIGHT];
            memcpy(items, &totals, sizeof items);
            for (size_t h = 0; h < height; h++)
                out[h] += items[h];
        }
    }
}

static void correlate(tl_plane_terms terms, tl_plane_channels channels, size_t length,
                      float *products, tl_prefetch_queue *queue) {
    size_t first = 0;
    for (; first + HEIGHT <= channels.count; first += HEIGHT)
        correlate_tiles(terms, channels, length, products, first, HEIGHT, queue);
    for (; first + HEIGHT / 2 <= channels.count; first += HEIGHT / 2)
        correlate_tiles(terms, channels, length, products, first, HEIGHT / 2, queue);
    for (; first < channels.count; first++)
        correlate_tiles(terms, channels, length, products, first, 1, queue);
}

const tl_plane_kernels TL_SIMD_BUILD(tl_planes) = {pack, unpack, combine, correlate};
