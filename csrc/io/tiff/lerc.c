#include "io/tiff/lerc.h"

#include <math.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

#include "base/size.h"

#define SIGNATURE "Lerc2 "

/* Zstandard gives nothing of a block, which may be of 128 KiB, until it has all of it. */
enum { HEADER_BYTES = 64, MOST_PACKED_BYTES = 256 << 10 };

/* Each unpacks what it can into header: [HEADER_BYTES]. */

static void start_inflating(unsigned char *packed, size_t size, unsigned char *header) {
    z_stream stream = {
        .next_in = packed, .avail_in = (uInt)size, .next_out = header, .avail_out = HEADER_BYTES};
    if (inflateInit(&stream) == Z_OK)
        inflate(&stream, Z_SYNC_FLUSH);
    inflateEnd(&stream);
}

static void start_zstandard(const unsigned char *packed, size_t size, unsigned char *header) {
    ZSTD_DStream *stream = ZSTD_createDStream();
    if (stream)
        ZSTD_decompressStream(stream, &(ZSTD_outBuffer){header, HEADER_BYTES, 0},
                              &(ZSTD_inBuffer){packed, size, 0});
    ZSTD_freeDStream(stream);
}

/* After the signature come seven 32-bit numbers, the first of them the version. Versions 3 and 4
 * each added one, and version 6 two. Then comes the error, as a double. */
static double error_in_header(const unsigned char *header) {
    const size_t version = tl_unpack(header + strlen(SIGNATURE), 4, false);
    if (memcmp(header, SIGNATURE, strlen(SIGNATURE)) != 0 || version > 6)
        return NAN;
    const size_t numbers = 7 + (version >= 3) + (version >= 4) + 2 * (version >= 6);
    double error;
    tl_samples_decode(
        (tl_samples){header + strlen(SIGNATURE) + 4 * numbers, 1, 8, {TL_FLOATING, 8, false}},
        &error);
    return error;
}

tl_status tl_tiff_lerc_error(tl_context *ctx, TIFF *handle, uint32_t tile, bool integers,
                             double *error) {
    const tl_block *mark = tl_mark(ctx);
    const size_t size = tl_size_min(TIFFGetStrileByteCount(handle, tile), MOST_PACKED_BYTES);
    TL_SCRATCH(ctx, unsigned char, packed, size);
    const tmsize_t got = TIFFIsTiled(handle)
                             ? TIFFReadRawTile(handle, tile, packed, (tmsize_t)size)
                             : TIFFReadRawStrip(handle, tile, packed, (tmsize_t)size);
    const size_t usable = got > 0 ? (size_t)got : 0;
    unsigned char header[HEADER_BYTES] = {0};
    int wrapping = LERC_ADD_COMPRESSION_NONE;
    TIFFGetField(handle, TIFFTAG_LERC_ADD_COMPRESSION, &wrapping);
    if (wrapping == LERC_ADD_COMPRESSION_DEFLATE)
        start_inflating(packed, usable, header);
    else if (wrapping == LERC_ADD_COMPRESSION_ZSTD)
        start_zstandard(packed, usable, header);
    else
        memcpy(header, packed, tl_size_min(usable, sizeof header));
    tl_release(ctx, mark);
    /* Whole numbers that may be off by a half are exact. */
    *error = integers ? floor(error_in_header(header)) : error_in_header(header);
    if (!isfinite(*error) || *error < 0)
        return TL_FAIL(ctx, "how much LERC has lost cannot be told; export with LZW or deflate");
    return TL_OK;
}
