#include "io/plain.h"

#include "base/size.h"

enum { BAND_BYTES = 256 << 10 };

size_t tl_plain_stride(tl_plain_layout layout, const tl_description *description) {
    const size_t pixels = tl_size_mul(description->rows, description->cols);
    return tl_size_add(layout.gap, tl_size_mul(pixels, layout.type.size));
}

tl_status tl_plain_describe(tl_context *ctx, const tl_file *file, tl_plain_layout layout,
                            const tl_read_options *options, tl_description *description) {
    description->dtype = tl_sample_fits_float32(layout.type) ? TL_FLOAT32 : TL_FLOAT64;
    const size_t stride = tl_size_max(tl_plain_stride(layout, description), 1);
    const size_t whole = (file->size - tl_size_min(layout.start, file->size)) / stride;
    if (whole >= description->frames || description->rows == 0 || description->cols == 0)
        return TL_OK;
    description->frames = whole;
    description->shape.rank = 0;
    return tl_cut_short(ctx, options, description);
}

/* Stores a run of samples that may span several rows. `first` is its position in a frame of `cols`
 * columns. */
static void store_band(const tl_selection *selection, size_t index, size_t cols, size_t first,
                       tl_samples band) {
    for (const size_t end = first + band.count; first < end; first += band.count) {
        band.count = tl_size_min(cols - first % cols, end - first);
        tl_store_samples(selection, index, first / cols, first % cols, band);
        band.bytes += band.count * band.stride;
    }
}

tl_status tl_plain_read(tl_context *ctx, const tl_file *file, tl_plain_layout layout,
                        const tl_description *description, const tl_selection *selection) {
    const size_t size = layout.type.size, cols = description->cols;
    const size_t stride = tl_plain_stride(layout, description);
    const size_t end = (selection->top + selection->rows) * cols;
    TL_SCRATCH(ctx, unsigned char, band, BAND_BYTES);
    for (size_t index = 0; index < selection->count; index++) {
        const size_t start = layout.start + tl_selected_frame(selection, index) * stride;
        for (size_t first = selection->top * cols; first < end; first += BAND_BYTES / size) {
            const size_t count = tl_size_min(BAND_BYTES / size, end - first);
            TL_TRY(tl_file_read(ctx, file, start + layout.gap + first * size, count * size, band));
            store_band(selection, index, cols, first, (tl_samples){band, count, size, layout.type});
        }
        TL_TRY(tl_read_progress(ctx, selection, index + 1));
    }
    return TL_OK;
}

tl_status tl_plain_read_frames(tl_context *ctx, const tl_file *file,
                               const tl_description *description, const tl_selection *selection) {
    return tl_plain_read(ctx, file, *(tl_plain_layout *)description->state, description, selection);
}
