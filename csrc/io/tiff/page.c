/* The pixels of one TIFF page. Strips are taken as tiles that are as wide as the page. */
#include "base/size.h"
#include "io/picture.h"
#include "io/tiff/lerc.h"

/* A tile is unpacked in one library call, which Ctrl-C cannot stop. */
enum { MOST_TILE_MB = 256, MOST_CHANNELS = 4 };

static uint16_t short_field(TIFF *handle, uint32_t tag, uint16_t fallback) {
    TIFFGetField(handle, tag, &fallback);
    return fallback;
}

static uint32_t long_field(TIFF *handle, uint32_t tag, uint32_t fallback) {
    TIFFGetField(handle, tag, &fallback);
    return fallback;
}

tl_tiff_page tl_tiff_page_of(TIFF *handle) {
    return (tl_tiff_page){
        .rows = long_field(handle, TIFFTAG_IMAGELENGTH, 0),
        .cols = long_field(handle, TIFFTAG_IMAGEWIDTH, 0),
        .bits = short_field(handle, TIFFTAG_BITSPERSAMPLE, 1),
        .samples = short_field(handle, TIFFTAG_SAMPLESPERPIXEL, 1),
        .sample_format = short_field(handle, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT),
        .photometric = short_field(handle, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK)};
}

uint16_t tl_tiff_compression(TIFF *handle) {
    return short_field(handle, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
}

static bool is_packed(tl_tiff_page page) {
    return page.bits % 8 != 0;
}

tl_sample_type tl_tiff_sample_type(tl_tiff_page page) {
    const tl_sample_kind kind = page.sample_format == SAMPLEFORMAT_IEEEFP ? TL_FLOATING
                                : page.sample_format == SAMPLEFORMAT_INT  ? TL_SIGNED
                                                                          : TL_UNSIGNED;
    return (tl_sample_type){kind, is_packed(page) ? 2 : page.bits / 8, TL_HOST_IS_BIG_ENDIAN};
}

static tl_status check_samples(tl_context *ctx, tl_tiff_page page) {
    const tl_sample_type type = tl_tiff_sample_type(page);
    if (page.sample_format > SAMPLEFORMAT_VOID)
        return TL_FAIL(ctx, "expected real numbers, got complex samples");
    const bool can_unpack = page.bits < 16 && page.samples == 1 && type.kind == TL_UNSIGNED;
    if (!tl_sample_is_known(type) || (is_packed(page) && !can_unpack))
        return TL_FAIL(ctx, "packed %d-bit samples of this kind are not read; export 16 or 32 bits",
                       page.bits);
    /* Readers disagree on whether to invert packed samples with white as zero, so they are refused.
     * One-bit masks are often stored so, and are read without inverting. */
    if (is_packed(page) && page.bits > 1 && page.photometric == PHOTOMETRIC_MINISWHITE)
        return TL_FAIL(ctx, "packed %d-bit samples with white as zero are not read; export 16 bits",
                       page.bits);
    if (page.photometric > PHOTOMETRIC_PALETTE ||
        (page.photometric == PHOTOMETRIC_PALETTE && page.bits > 8))
        return TL_FAIL(
            ctx,
            "this is a colour picture (photometric interpretation %d), and false colours "
            "are not measurements; export the temperatures as grey TIFF, CSV or MAT",
            page.photometric);
    if (page.samples > MOST_CHANNELS)
        return TL_FAIL(ctx, "expected one frame a page, got %d samples a pixel", page.samples);
    return TL_OK;
}

tl_status tl_tiff_check_page(tl_context *ctx, TIFF *handle) {
    const uint16_t compression = tl_tiff_compression(handle);
    if (compression == COMPRESSION_JPEG || compression == COMPRESSION_OJPEG ||
        compression == COMPRESSION_WEBP || compression == COMPRESSION_PIXARLOG)
        return TL_FAIL(ctx, "the pages are packed as pictures (JPEG, WebP or PixarLog), and have "
                            "lost the measured values; "
                            "export the temperatures with no compression, LZW or deflate");
    if (!TIFFIsCODECConfigured(compression))
        return TL_FAIL(ctx, "TIFF compression %d is not read; export with none, LZW or deflate",
                       compression);
    if (long_field(handle, TIFFTAG_IMAGEDEPTH, 1) != 1)
        return TL_FAIL(ctx, "expected one frame a page, got a volume (the tag ImageDepth)");
    return check_samples(ctx, tl_tiff_page_of(handle));
}

typedef struct {
    tl_tiff_page page;
    size_t rows, cols;       /* of a tile */
    size_t bytes, row_bytes; /* of a tile in one plane */
    size_t planes;           /* that are read: the channels if they lie apart, or else 1 */
    tl_pixels pixels;        /* complete but for the samples' address and count */
    unsigned char *data;     /* [planes, bytes] */
    uint16_t *unpacked;      /* [cols] */
} tiling;

static size_t channels_without_alpha(TIFF *handle, tl_tiff_page page) {
    uint16_t count = 0, *kinds = NULL;
    TIFFGetField(handle, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    const bool alpha = (count == 1 && kinds[0] != EXTRASAMPLE_UNSPECIFIED) ||
                       (page.photometric == PHOTOMETRIC_RGB && page.samples == 4);
    return page.samples > 1 ? page.samples - alpha : 1;
}

static tl_status find_palette(tl_context *ctx, TIFF *handle, bool keep_indices, tiling *tiles) {
    uint16_t *maps[3];
    if (tiles->page.photometric != PHOTOMETRIC_PALETTE ||
        !TIFFGetField(handle, TIFFTAG_COLORMAP, &maps[0], &maps[1], &maps[2]))
        return TL_OK;
    TL_SCRATCH(ctx, tl_palette, palette, 1);
    *palette = (tl_palette){0};
    const size_t entries = (size_t)1 << tiles->page.bits;
    int shift = 0; /* the standard asks for 16 bits an entry, but some writers use 8 */
    for (size_t i = 0; i < 3 * entries; i++)
        shift = maps[i % 3][i / 3] > UINT8_MAX ? 8 : shift;
    for (size_t i = 0; i < 3 * entries; i++)
        palette->rgb[i / 3][i % 3] = (unsigned char)(maps[i % 3][i / 3] >> shift);
    tiles->pixels.palette = tl_palette_in_use(palette, keep_indices);
    return TL_OK;
}

static tl_status plan_tiles(tl_context *ctx, TIFF *handle, tiling *tiles) {
    const tl_tiff_page page = tl_tiff_page_of(handle);
    const tl_sample_type type = tl_tiff_sample_type(page);
    const bool apart = short_field(handle, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE;
    const size_t channels = channels_without_alpha(handle, page);
    const size_t interleaved = apart ? 1 : page.samples;
    *tiles = (tiling){.page = page, .planes = apart ? channels : 1};
    if (TIFFIsTiled(handle)) {
        tiles->rows = long_field(handle, TIFFTAG_TILELENGTH, 0);
        tiles->cols = long_field(handle, TIFFTAG_TILEWIDTH, 0);
    } else {
        tiles->rows = tl_size_min(long_field(handle, TIFFTAG_ROWSPERSTRIP, page.rows), page.rows);
        tiles->cols = page.cols;
    }
    tiles->row_bytes = tl_size_blocks(tiles->cols * interleaved * page.bits, 8);
    tiles->bytes = tl_size_mul(tiles->rows, tiles->row_bytes);
    if (tiles->bytes == 0 || tiles->bytes > (size_t)MOST_TILE_MB * 1000000)
        return TL_FAIL(ctx, "expected strips or tiles of up to %d MB, got %zu x %zu pixels",
                       MOST_TILE_MB, tiles->cols, tiles->rows);
    tiles->pixels = (tl_pixels){.first = {.stride = interleaved * type.size, .type = type},
                                .channels = channels,
                                .channel_stride = apart ? tiles->bytes : type.size};
    tiles->data = tl_scratch(ctx, tiles->planes, tiles->bytes);
    tiles->unpacked = tl_scratch(ctx, is_packed(page) ? tiles->cols : 0, sizeof(uint16_t));
    return tiles->data && tiles->unpacked ? TL_OK : TL_FAILED;
}

/* Packed samples start at the highest bit, whatever the byte order. */
static void unpack_row(const unsigned char *bytes, int bits, size_t count, uint16_t *samples) {
    uint32_t held = 0;
    int held_bits = 0;
    for (size_t i = 0; i < count; i++) {
        for (; held_bits < bits; held_bits += 8)
            held = held << 8 | *bytes++;
        held_bits -= bits;
        samples[i] = (uint16_t)(held >> held_bits & ((1U << bits) - 1));
    }
}

static bool load_tile(TIFF *handle, const tiling *tiles, uint32_t top, uint32_t left, size_t rows) {
    for (size_t plane = 0; plane < tiles->planes; plane++) {
        unsigned char *data = tiles->data + plane * tiles->bytes;
        const tmsize_t room = (tmsize_t)tiles->bytes;
        const tmsize_t got =
            TIFFIsTiled(handle)
                ? TIFFReadEncodedTile(handle, TIFFComputeTile(handle, left, top, 0, plane), data,
                                      room)
                : TIFFReadEncodedStrip(handle, TIFFComputeStrip(handle, top, plane), data, room);
        if (got < (tmsize_t)(rows * tiles->row_bytes))
            return false;
    }
    return true;
}

static tl_status read_tile(tl_context *ctx, tl_tiff *tiff, const tiling *tiles, size_t top,
                           size_t left, const tl_selection *selection, size_t index) {
    const size_t rows = tl_size_min(tiles->rows, tiles->page.rows - top);
    if (!load_tile(tiff->handle, tiles, top, left, rows))
        return TL_FAIL(ctx, "frame %zu is damaged (%s)", tl_selected_frame(selection, index) + 1,
                       tiff->problem);
    if (tl_tiff_compression(tiff->handle) == COMPRESSION_LERC) {
        const uint32_t tile = TIFFIsTiled(tiff->handle)
                                  ? TIFFComputeTile(tiff->handle, left, top, 0, 0)
                                  : TIFFComputeStrip(tiff->handle, top, 0);
        double error;
        TL_TRY(tl_tiff_lerc_error(ctx, tiff->handle, tile,
                                  tiles->pixels.first.type.kind != TL_FLOATING, &error));
        tl_note_packing_error(selection, error);
    }
    tl_pixels pixels = tiles->pixels;
    pixels.first.count = tl_size_min(tiles->cols, tiles->page.cols - left);
    for (size_t row = 0; row < rows; row++) {
        pixels.first.bytes = tiles->data + row * tiles->row_bytes;
        if (is_packed(tiles->page)) {
            unpack_row(pixels.first.bytes, tiles->page.bits, pixels.first.count, tiles->unpacked);
            pixels.first.bytes = (const unsigned char *)tiles->unpacked;
        }
        TL_TRY(tl_store_pixels(ctx, selection, index, top + row, left, pixels));
    }
    return tl_poll(ctx);
}

tl_status tl_tiff_read_page(tl_context *ctx, tl_tiff *tiff, bool keep_indices,
                            const tl_selection *selection, size_t index) {
    const tl_block *mark = tl_mark(ctx);
    tiling tiles;
    TL_TRY(tl_tiff_check_page(ctx, tiff->handle));
    TL_TRY(plan_tiles(ctx, tiff->handle, &tiles));
    TL_TRY(find_palette(ctx, tiff->handle, keep_indices, &tiles));
    const size_t bottom = selection->top + selection->rows;
    const size_t right = selection->left + selection->cols;
    for (size_t top = selection->top / tiles.rows * tiles.rows; top < bottom; top += tiles.rows)
        for (size_t left = selection->left / tiles.cols * tiles.cols; left < right;
             left += tiles.cols)
            TL_TRY(read_tile(ctx, tiff, &tiles, top, left, selection, index));
    tl_release(ctx, mark);
    return TL_OK;
}
