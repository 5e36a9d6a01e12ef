#include "io/picture.h"

#include <string.h>

static bool is_grey(const unsigned char *pixel, size_t size, size_t channels, size_t stride) {
    for (size_t channel = 1; channel < channels; channel++)
        if (memcmp(pixel, pixel + channel * stride, size) != 0)
            return false;
    return true;
}

const tl_palette *tl_palette_in_use(const tl_palette *palette, bool keep_indices) {
    for (size_t entry = 0; keep_indices && entry < TL_PALETTE_SIZE; entry++)
        if (!is_grey(palette->rgb[entry], 1, 3, 1))
            return NULL;
    return palette;
}

static tl_status refuse_colour(tl_context *ctx, size_t row, size_t col) {
    return TL_FAIL(
        ctx,
        "this is a colour picture (see the pixel at x = %zu, y = %zu), and false colours "
        "are not measurements; export the temperatures as grey TIFF, CSV or MAT, and labels in "
        "grey or with a palette",
        col + 1, row + 1);
}

tl_status tl_store_pixels(tl_context *ctx, const tl_selection *selection, size_t index, size_t row,
                          size_t col, tl_pixels pixels) {
    const tl_samples first = pixels.first;
    for (size_t i = 0; pixels.channels > 1 && i < first.count; i++)
        if (!is_grey(first.bytes + i * first.stride, first.type.size, pixels.channels,
                     pixels.channel_stride))
            return refuse_colour(ctx, row, col + i);
    if (!pixels.palette) {
        tl_store_samples(selection, index, row, col, first);
        return TL_OK;
    }
    for (size_t i = 0; i < first.count; i++) {
        const size_t entry =
            tl_unpack(first.bytes + i * first.stride, first.type.size, first.type.big_endian);
        const unsigned char *rgb = pixels.palette->rgb[entry % TL_PALETTE_SIZE];
        if (!is_grey(rgb, 1, 3, 1))
            return refuse_colour(ctx, row, col + i);
        tl_store_values(selection, index, row, col + i, &(double){rgb[0]}, 1);
    }
    return TL_OK;
}
