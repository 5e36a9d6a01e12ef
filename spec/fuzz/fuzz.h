/* What the fuzz targets share. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/size.h"
#include "io/formats.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The path of a file in memory that holds the bytes until the next call. */
static inline const char *fuzz_file(const uint8_t *data, size_t size) {
    static int descriptor = -1;
    static char path[32];
    if (descriptor < 0) {
        descriptor = memfd_create("input", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    }
    if (ftruncate(descriptor, (off_t)size) != 0 ||
        pwrite(descriptor, data, size, 0) != (ssize_t)size)
        abort();
    return path;
}

/* Reads a part of a described file. `choice` varies the part, the step and the type. */
static inline tl_status fuzz_selection(tl_context *ctx, const tl_source *source, size_t choice) {
    enum { MOST_FRAMES = 8, MOST_SIDE = 256 };
    const tl_description *found = &source->description;
    tl_selection selection = {.first = (choice & 1) % found->frames,
                              .step = choice & 2 ? 2 : 1,
                              .top = choice & 4 ? found->rows / 2 : 0,
                              .left = choice & 8 ? found->cols / 2 : 0,
                              .scale = 1,
                              .losses = &(tl_losses){0},
                              .dtype = choice & 16 ? TL_FLOAT64 : TL_FLOAT32};
    selection.count =
        tl_size_min(tl_size_blocks(found->frames - selection.first, selection.step), MOST_FRAMES);
    selection.rows = tl_size_min(found->rows - selection.top, MOST_SIDE);
    selection.cols = tl_size_min(found->cols - selection.left, MOST_SIDE);
    selection.data = tl_scratch(ctx, selection.count * selection.rows * selection.cols,
                                tl_dtype_size(selection.dtype));
    selection.stamps = tl_scratch(ctx, selection.count, sizeof(double));
    return selection.data && selection.stamps ? tl_source_read(ctx, source, &selection) : TL_FAILED;
}

/* Takes the bytes through the reader, as far as they go, if they are of this format.
 * What is left to choose comes from their last byte. */
static inline int fuzz_format(const tl_format *format, tl_read_options options, const uint8_t *data,
                              size_t size) {
    const size_t choice = size > 0 ? data[size - 1] : 0;
    options.whole_frames = choice & 32;
    options.plain_array = choice & 64;
    /* The options that only some formats have come from the byte before. */
    const size_t more = size > 1 ? data[size - 2] : 0;
    options.frame_axis = more & 3;
    options.series = (more >> 2 & 3) == 3 ? TL_ALL_SERIES : more >> 2 & 3;
    options.swap_bytes = (more >> 4 & 3) % 3;
    options.image_wanted = more & 64;
    tl_context ctx;
    tl_context_init(&ctx);
    ctx.threads = 1;
    tl_source source;
    if (tl_source_open(&ctx, fuzz_file(data, size), &options, &source) == TL_OK &&
        source.format == format && tl_source_describe(&ctx, &options, &source) == TL_OK)
        fuzz_selection(&ctx, &source, choice);
    tl_release(&ctx, NULL);
    return 0;
}
