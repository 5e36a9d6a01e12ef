#include "draw/packing.h"

#include <math.h>
#include <nettle/base64.h>
#include <stdint.h>
#include <zlib.h>

#include "base/statistics.h"

enum { MOST_LEVELS = 1 << 24, MOST_BYTES_A_PIXEL = 4, MOST_PIXELS = 1 << 28, SAMPLE_SIZE = 2048 };

struct tl_packer {
    z_stream stream;
    unsigned char *levels, *compressed;
    size_t room; /* for the compressed bytes */
    char *text;
};

/* It is 0 if most neighbours are equal. */
static double half_the_noise(tl_matrix32 image) {
    /* Of normal noise, the median difference between two pixels, in deviations. */
    const double median_difference = 0.954;
    double sample[SAMPLE_SIZE];
    const size_t pixels = image.rows * image.cols;
    size_t count = 0;
    for (size_t i = 1; i < pixels; i += pixels / SAMPLE_SIZE + 1) {
        const double difference = fabs((double)image.data[i] - image.data[i - 1]);
        if (isfinite(difference))
            sample[count++] = difference;
    }
    return count ? tl_quantile64(sample, count, 0.5) / median_difference / 2 : 0;
}

static void find_extremes(tl_matrix32 image, double *low, double *high) {
    float least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < image.rows * image.cols; i++)
        if (isfinite(image.data[i])) {
            least = image.data[i] < least ? image.data[i] : least;
            most = image.data[i] > most ? image.data[i] : most;
        }
    *low = least <= most ? least : 0;
    *high = least <= most ? most : 0;
}

/* Gives the number of bytes. */
static size_t write_levels(tl_matrix32 image, double low, double step, unsigned char *bytes) {
    const double per_unit = 1 / step;
    size_t count = 0;
    int32_t before = 0;
    for (size_t i = 0; i < image.rows * image.cols; i++) {
        const float value = image.data[i];
        const int32_t level = isfinite(value) ? (int32_t)((value - low) * per_unit + 1.5) : 0;
        const int32_t change = level - before;
        uint32_t folded = (uint32_t)(change < 0 ? -2 * change - 1 : 2 * change);
        for (; folded > 0x7f; folded >>= 7)
            bytes[count++] = (unsigned char)(folded | 0x80);
        bytes[count++] = (unsigned char)folded;
        before = level;
    }
    return count;
}

static void end_stream(void *stream) {
    deflateEnd(stream);
}

tl_status tl_packer_start(tl_context *ctx, size_t pixels, tl_packer **packer) {
    if (pixels > MOST_PIXELS)
        return TL_FAIL(ctx, "expected at most %d pixels to pack, got %zu", MOST_PIXELS, pixels);
    TL_SCRATCH(ctx, tl_packer, own, 1);
    *own = (tl_packer){0};
    /* Noise holds no repeats worth a search, so zlib looks for runs alone. */
    if (deflateInit2(&own->stream, 1, Z_DEFLATED, MAX_WBITS, MAX_MEM_LEVEL, Z_RLE) != Z_OK)
        return TL_FAIL(ctx, "not enough memory");
    TL_TRY(tl_defer(ctx, end_stream, &own->stream));
    own->room = deflateBound(&own->stream, MOST_BYTES_A_PIXEL * pixels);
    own->levels = tl_scratch(ctx, pixels, MOST_BYTES_A_PIXEL);
    own->compressed = tl_scratch(ctx, own->room, 1);
    own->text = tl_scratch(ctx, BASE64_ENCODE_RAW_LENGTH(own->room), 1);
    *packer = own;
    return own->levels && own->compressed && own->text ? TL_OK : TL_FAILED;
}

tl_packed_image tl_pack_image(const tl_context *ctx, tl_packer *packer, tl_matrix32 image,
                              double step, size_t most_bytes) {
    z_stream *stream = &packer->stream;
    double low, high;
    find_extremes(image, &low, &high);
    step = step > 0 ? step : half_the_noise(image);
    step = high > low ? fmax(step, (high - low) / MOST_LEVELS) : 1;
    for (;;) {
        deflateReset(stream);
        stream->next_in = packer->levels;
        stream->avail_in = (uInt)write_levels(image, low, step, packer->levels);
        stream->next_out = packer->compressed;
        stream->avail_out = (uInt)packer->room;
        if (deflate(stream, Z_FINISH) != Z_STREAM_END || tl_poll(ctx) != TL_OK)
            return (tl_packed_image){0};
        if (BASE64_ENCODE_RAW_LENGTH(stream->total_out) <= most_bytes || step >= high - low)
            break;
        step *= 2;
    }
    base64_encode_raw(packer->text, stream->total_out, packer->compressed);
    return (tl_packed_image){low, step, packer->text, BASE64_ENCODE_RAW_LENGTH(stream->total_out)};
}
