#include "io/formats.h"

#include <math.h>

#include "base/size.h"

/* The formats that have a signature. Text has none, so it is tried last, after the formats that
 * foreign.c refuses. */
static const tl_format *const formats[] = {
    &tl_format_tiff, &tl_format_npy,       &tl_format_npz,       &tl_format_png,  &tl_format_hdf5,
    &tl_format_flir, &tl_format_flir_jpeg, &tl_format_fpf,       &tl_format_ptw,  &tl_format_irb,
    &tl_format_mat,  &tl_format_hcc,       &tl_format_echotherm, &tl_format_sfmov};

tl_status tl_source_open(tl_context *ctx, const char *path, const tl_read_options *options,
                         tl_source *source) {
    *source =
        (tl_source){.description = {.pixel_mm = NAN, .saturation = NAN, .fps = NAN, .start = NAN}};
    TL_TRY(tl_file_open(ctx, path, &source->file));
    if (options->raw.rows > 0)
        source->format = &tl_format_raw;
    for (size_t i = 0; !source->format && i < sizeof formats / sizeof(tl_format *); i++)
        if (formats[i]->recognise(source->file))
            source->format = formats[i];
    if (source->format)
        return TL_OK;
    TL_TRY(tl_refuse_foreign(ctx, source->file));
    if (tl_format_text.recognise(source->file)) {
        source->format = &tl_format_text;
        return TL_OK;
    }
    return TL_FAIL(ctx, "not a format that thermolua reads; export TIFF or CSV, or, if it is bare "
                        "numbers, give raw_shape and raw_type");
}

tl_status tl_source_describe(tl_context *ctx, const tl_read_options *options, tl_source *source) {
    tl_description *found = &source->description;
    TL_TRY(source->format->describe(ctx, source->file, options, found));
    const tl_shape stack = TL_SHAPE(found->frames, found->rows, found->cols);
    if (found->shape.rank == 0)
        found->shape = found->frames == 1 ? TL_SHAPE(found->rows, found->cols) : stack;
    if (tl_shape_count(stack) == 0)
        return TL_FAIL(ctx, "the file holds no numbers: its shape is %s",
                       tl_shape_text(found->shape).text);
    if (tl_shape_count(stack) > SIZE_MAX / 16)
        return TL_FAIL(ctx, "the file claims the impossible shape %s", tl_shape_text(stack).text);
    return TL_OK;
}

tl_status tl_source_read(tl_context *ctx, const tl_source *source, const tl_selection *selection) {
    const tl_description *found = &source->description;
    const size_t span = tl_size_mul(selection->count - 1, selection->step);
    if (tl_size_add(selection->first, span) >= found->frames ||
        tl_size_add(selection->top, selection->rows) > found->rows ||
        tl_size_add(selection->left, selection->cols) > found->cols)
        return TL_FAIL(ctx, "the file changed while it was being read");
    TL_TRY(source->format->read(ctx, source->file, found, selection));
    if (selection->losses->overflowed)
        return TL_FAIL(ctx, "a value is beyond 3.4e38, which a recording's float32 cannot hold; "
                            "bring it within that, as with scale = 1e-10");
    return TL_OK;
}
