#include "io/reader.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/size.h"

tl_read_options tl_read_defaults(void) {
    return (tl_read_options){.frame_limit = SIZE_MAX, .scene = {NAN, NAN, NAN, NAN, NAN, NAN, NAN}};
}

void tl_note(tl_description *description, const char *format, ...) {
    char note[TL_MESSAGE_SIZE / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    const size_t used = strlen(description->notes), room = sizeof description->notes - used;
    if (!strstr(description->notes, note) && strlen(note) + 1 < room)
        snprintf(description->notes + used, room, "%s\n", note);
}

tl_status tl_name_place(tl_context *ctx, tl_status status, const char *format, ...) {
    if (status != TL_FAILED)
        return status;
    char place[TL_MESSAGE_SIZE / 2], cause[TL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    memcpy(cause, ctx->message, sizeof cause);
    return TL_FAIL(ctx, "%s: %s", place, cause);
}

tl_status tl_cut_short(tl_context *ctx, const tl_read_options *options,
                       tl_description *description) {
    const size_t whole = description->frames;
    if (whole >= options->frame_limit)
        return TL_OK;
    if (whole == 0)
        return TL_FAIL(ctx, "frame 1 is cut short: the file is smaller than its header claims");
    if (!options->whole_frames)
        return TL_FAIL(ctx, "frame %zu is cut short; whole_frames = true takes the %zu before it",
                       whole + 1, whole);
    tl_note(description, "frame %zu is cut short, and was left out with any after it", whole + 1);
    return TL_OK;
}

/* The limit allows for the best compression ratios, which only constant data reaches: 1,032 to 1
 * for Deflate, and about 2,500 for LZW. */
tl_status tl_check_expansion(tl_context *ctx, const tl_file *file, size_t unpacked_bytes) {
    enum { MOST_EXPANSION = 4096, ALWAYS_CREDIBLE_BYTES = 64 << 20 };
    if (unpacked_bytes <= ALWAYS_CREDIBLE_BYTES || unpacked_bytes / MOST_EXPANSION <= file->size)
        return TL_OK;
    return TL_FAIL(ctx, "the header claims %zu MB of pixels, which a file of %zu bytes cannot hold",
                   unpacked_bytes / 1000000, file->size);
}

/* Of the `count` columns from `col`, those within the crop are *first .. *end - 1. */
static bool clip(const tl_selection *selection, size_t row, size_t col, size_t count, size_t *first,
                 size_t *end) {
    *first = tl_size_max(col, selection->left);
    *end = tl_size_min(col + count, selection->left + selection->cols);
    return tl_selects_row(selection, row) && *first < *end;
}

static void *destination(const tl_selection *selection, size_t index, size_t row, size_t col) {
    const size_t line = index * selection->rows + row - selection->top;
    const size_t item = line * selection->cols + col - selection->left;
    return (char *)selection->data + item * tl_dtype_size(selection->dtype);
}

tl_selection tl_selection_frame(const tl_selection *selection, size_t index) {
    tl_selection frame = *selection;
    frame.first = tl_selected_frame(selection, index);
    frame.count = 1;
    frame.data = destination(selection, index, selection->top, selection->left);
    frame.stamps += index;
    frame.quiet = true;
    return frame;
}

void tl_note_packing_error(const tl_selection *selection, double error) {
    selection->losses->packing_error = fmax(selection->losses->packing_error, error);
}

/* Temperatures and 16-bit counts are smaller, and float32 keeps all of them that matters. */
#define LARGE_VALUE 65536.0F

static void find_losses(const tl_selection *selection, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const double value = values[i] * selection->scale + selection->offset;
        if (isfinite(values[i]) && isinf((float)value))
            atomic_store_explicit(&selection->losses->overflowed, true, memory_order_relaxed);
        else if (fabs(value) > LARGE_VALUE && (float)value != value)
            atomic_store_explicit(&selection->losses->rounded, true, memory_order_relaxed);
    }
}

/* Whether the samples are already as the selection wants them. */
static bool need_no_change(const tl_selection *selection, tl_samples samples) {
    return samples.type.kind == TL_FLOATING &&
           samples.type.size == tl_dtype_size(selection->dtype) &&
           samples.type.big_endian == TL_HOST_IS_BIG_ENDIAN &&
           samples.stride == samples.type.size && selection->scale == 1 && selection->offset == 0;
}

void tl_store_values(const tl_selection *selection, size_t index, size_t row, size_t col,
                     const double *values, size_t count) {
    size_t first, end;
    if (!clip(selection, row, col, count, &first, &end))
        return;
    /* Adding -0.0 changes no number, whereas adding 0.0 would lose the sign of a zero. */
    const double scale = selection->scale, offset = selection->offset ? selection->offset : -0.0;
    void *out = destination(selection, index, row, first);
    values += first - col;
    if (selection->dtype == TL_FLOAT64) {
        for (size_t i = 0; i < end - first; i++)
            ((double *)out)[i] = values[i] * scale + offset;
        return;
    }
    int any_large = 0;
    for (size_t i = 0; i < end - first; i++) {
        ((float *)out)[i] = (float)(values[i] * scale + offset);
        any_large |= fabsf(((float *)out)[i]) > LARGE_VALUE;
    }
    if (any_large)
        find_losses(selection, values, end - first);
}

void tl_store_samples(const tl_selection *selection, size_t index, size_t row, size_t col,
                      tl_samples samples) {
    enum { RUN = 256 };
    size_t first, end;
    if (!clip(selection, row, col, samples.count, &first, &end))
        return;
    if (need_no_change(selection, samples)) {
        memcpy(destination(selection, index, row, first),
               samples.bytes + (first - col) * samples.stride, (end - first) * samples.stride);
        return;
    }
    for (; first < end; first += RUN) {
        double values[RUN];
        tl_samples run = samples;
        run.bytes += (first - col) * samples.stride;
        run.count = tl_size_min(RUN, end - first);
        tl_samples_decode(run, values);
        tl_store_values(selection, index, row, first, values, run.count);
    }
}
