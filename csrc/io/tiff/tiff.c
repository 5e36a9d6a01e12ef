/* TIFF and BigTIFF through libtiff. */
#include "io/tiff/tiff.h"

#include <math.h>
#include <string.h>

#include "base/size.h"
#include "io/array/gather.h"
#include "io/formats.h"
#include "io/plain.h"
#include "io/tiff/orientation.h"
#include "io/tiff/series.h"

typedef struct {
    const tl_file *file;
    tl_tiff *tiff;
    tl_tiff_series frames;
    uint16_t orientation;
    bool keep_indices;
    bool contiguous; /* one directory stands for all the frames, which lie as `layout` says */
    tl_plain_layout layout;
    /* The pages as they are shown make an array, whose frames may lie along any axis. */
    tl_variable array;
    tl_cube cube;
} tiff_stack;

static bool recognise(const tl_file *file) {
    const bool big_endian = memcmp(file->head, "MM", 2) == 0;
    const uint64_t version = tl_unpack(file->head + 2, 2, big_endian);
    return (big_endian || memcmp(file->head, "II", 2) == 0) &&
           (version == TIFF_VERSION_CLASSIC || version == TIFF_VERSION_BIG);
}

static size_t page_bytes(tl_tiff_page page) {
    return tl_size_mul((size_t)page.rows * page.cols, (size_t)page.bits * page.samples) / 8;
}

static tl_status go_to_frame(tl_context *ctx, const tiff_stack *stack, size_t frame) {
    TIFF *handle = stack->tiff->handle;
    const uint64_t directory = ((uint64_t *)stack->frames.directories.items)[frame];
    if (TIFFCurrentDirOffset(handle) != directory && !TIFFSetSubDirectory(handle, directory))
        return TL_FAIL(ctx, "frame %zu is damaged (%s)", frame + 1, stack->tiff->problem);
    const tl_tiff_page page = tl_tiff_page_of(handle);
    if (memcmp(&page, &stack->frames.page, sizeof page) != 0)
        return TL_FAIL(ctx, "the file changed while it was being read");
    /* Some writers put the tag on the first page only. */
    uint16_t orientation = stack->orientation;
    TIFFGetField(handle, TIFFTAG_ORIENTATION, &orientation);
    if (frame > 0 && orientation != stack->orientation)
        return TL_FAIL(ctx, "frame %zu has another orientation than frame 1", frame + 1);
    return TL_OK;
}

/* ImageJ and tifffile put one directory first and all the pixels after it. The other directories
 * come last, and a stack over 4 GB has none. */
static bool find_contiguous(tiff_stack *stack) {
    TIFF *handle = stack->tiff->handle;
    const tl_tiff_page page = stack->frames.page;
    stack->layout = (tl_plain_layout){.start = TIFFGetStrileOffset(handle, 0),
                                      .type = tl_tiff_sample_type(page)};
    stack->layout.type.big_endian = TIFFIsBigEndian(handle);
    return stack->frames.directories.count == 1 &&
           tl_tiff_compression(handle) == COMPRESSION_NONE && !TIFFIsTiled(handle) &&
           page.samples == 1 && page.bits % 8 == 0 && page.photometric != PHOTOMETRIC_PALETTE &&
           TIFFCurrentDirOffset(handle) < stack->layout.start;
}

static tl_status describe_pages(tl_context *ctx, const tl_file *file, const tl_tiff_series *frames,
                                tl_description *description) {
    const tl_tiff_page page = frames->page;
    description->rows = page.rows;
    description->cols = page.cols;
    description->dtype =
        tl_sample_fits_float32(tl_tiff_sample_type(page)) ? TL_FLOAT32 : TL_FLOAT64;
    if (page.photometric == PHOTOMETRIC_MINISWHITE)
        tl_note(description, "the file shows low values as white; the values are as stored");
    if (tl_size_mul(frames->uncompressed, page_bytes(page)) > file->size)
        return TL_FAIL(
            ctx, "the header claims pages of %zu x %zu, which a file of %zu bytes cannot hold",
            description->cols, description->rows, file->size);
    /* Pixels of under a byte cost as much memory as any, once they are read. */
    const size_t unpacked = tl_size_max(page_bytes(page), (size_t)page.rows * page.cols);
    return tl_check_expansion(ctx, file, tl_size_mul(frames->directories.count, unpacked));
}

/* A recording has one size of pixel, and lengths and areas would be wrong with either of two. */
static void describe_scales(const tl_tiff_layout *layout, tl_description *description) {
    const double width = layout->pixel_mm[0], height = layout->pixel_mm[1];
    description->fps = 1 / layout->interval_s;
    if (fabs(width / height - 1) > 0.01)
        tl_note(description,
                "the pixels are %.4g mm wide and %.4g mm high, so sizes are not given in "
                "mm; resample the frames to square pixels",
                width, height);
    else
        description->pixel_mm = width;
}

static tl_status take_description(tl_context *ctx, tiff_stack *stack,
                                  const tl_read_options *options, tl_description *description) {
    TIFF *handle = stack->tiff->handle;
    tl_tiff_read_imagej(handle, &stack->frames.layout, description);
    /* Pages that run along several axes would come out as one recording, interleaved. */
    if (stack->frames.layout.long_axes > 1 && !options->plain_array)
        return TL_FAIL(ctx, "this hyperstack mixes channels, slices or frames; save the frames of "
                            "one channel and slice");
    describe_scales(&stack->frames.layout, description);
    const char *text = tl_tiff_description(handle);
    if (text[0] == '{') {
        TL_SCRATCH(ctx, char, json, strlen(text) + 1);
        description->metadata = memcpy(json, text, strlen(text) + 1);
        description->shape = tl_tiff_shape(handle);
    }
    return TL_OK;
}

/* Holds the pages that were found against those that ImageJ or tifffile declares. OME's may lie in
 * other files. */
static tl_status count_frames(tl_context *ctx, tiff_stack *stack, const tl_read_options *options,
                              tl_description *description) {
    const bool is_ome = tl_tiff_description(stack->tiff->handle)[0] == '<';
    const size_t declared = is_ome ? 0 : stack->frames.layout.pages;
    stack->contiguous = declared > 1 && find_contiguous(stack);
    if (stack->contiguous) {
        description->frames = declared;
        return tl_plain_describe(ctx, stack->file, stack->layout, options, description);
    }
    if (declared != description->frames)
        description->shape.rank = 0;
    if (stack->frames.cut_short || declared > description->frames)
        return tl_cut_short(ctx, options, description);
    return TL_OK;
}

/* tifffile makes pages of whatever array it is given, so only its pages may be other than frames.
 */
static tl_status describe_axes(tl_context *ctx, tiff_stack *stack, const tl_read_options *options,
                               tl_description *description) {
    if (tl_orientation_of(stack->orientation).exchanged) {
        description->rows = stack->frames.page.cols;
        description->cols = stack->frames.page.rows;
        description->shape.rank = 0;
    }
    const tl_shape pages = TL_SHAPE(description->frames, description->rows, description->cols);
    stack->cube = (tl_cube){.place = {0, 1, 2}};
    if (options->plain_array || tl_long_axes(description->shape) > 3)
        return TL_OK;
    if (options->frame_axis == 0) {
        const bool in_doubt = description->shape.rank == 3 && tl_long_axes(pages) == 3;
        for (size_t role = 0; in_doubt && role < 3; role++)
            description->assumed_axes[role] = role + 1;
        return TL_OK;
    }
    stack->array =
        (tl_variable){.shape = pages, .type = {TL_FLOATING, sizeof(double), TL_HOST_IS_BIG_ENDIAN}};
    return tl_describe_cube(ctx, &stack->array, 0, options, description, &stack->cube);
}

static tl_status describe(tl_context *ctx, const tl_file *file, const tl_read_options *options,
                          tl_description *description) {
    TL_SCRATCH(ctx, tiff_stack, stack, 1);
    *stack = (tiff_stack){
        .file = file, .orientation = ORIENTATION_TOPLEFT, .keep_indices = options->plain_array};
    description->state = stack;
    /* m: no memory map, which a shrinking file turns into a crash. O: strip tables on demand. */
    TL_TRY(tl_tiff_open(ctx, file->descriptor, "rmO", &stack->tiff));
    TIFF *handle = stack->tiff->handle;
    TL_TRY(tl_tiff_find_series(ctx, handle, file, options, description, &stack->frames));
    TL_TRY(go_to_frame(ctx, stack, 0));
    TIFFGetField(handle, TIFFTAG_ORIENTATION, &stack->orientation);
    TL_TRY(tl_tiff_check_page(ctx, handle));
    TL_TRY(describe_pages(ctx, file, &stack->frames, description));
    TL_TRY(take_description(ctx, stack, options, description));
    TL_TRY(count_frames(ctx, stack, options, description));
    return describe_axes(ctx, stack, options, description);
}

static tl_status read_pages(tl_context *ctx, const tiff_stack *stack, const tl_selection *shown) {
    const tl_orientation orientation = tl_orientation_of(stack->orientation);
    const tl_description size = {.rows = stack->frames.page.rows, .cols = stack->frames.page.cols};
    const tl_selection stored = tl_stored_selection(orientation, size.rows, size.cols, shown);
    if (stack->contiguous)
        TL_TRY(tl_plain_read(ctx, stack->file, stack->layout, &size, &stored));
    for (size_t index = 0; !stack->contiguous && index < stored.count; index++) {
        TL_TRY(go_to_frame(ctx, stack, tl_selected_frame(&stored, index)));
        TL_TRY(tl_tiff_read_page(ctx, stack->tiff, stack->keep_indices, &stored, index));
        TL_TRY(tl_read_progress(ctx, &stored, index + 1));
    }
    return tl_orient_frames(ctx, orientation, &stored);
}

typedef struct {
    const tiff_stack *stack;
    tl_losses *losses;
} page_source;

static tl_status read_pages_as_planes(tl_context *ctx, void *state, const tl_variable *array,
                                      tl_planes planes, tl_plane_sink sink) {
    const page_source *from = state;
    TL_SCRATCH(ctx, double, values, planes.items);
    tl_selection page = {.step = 1,
                         .count = 1,
                         .rows = array->shape.extent[1],
                         .cols = array->shape.extent[2],
                         .scale = 1,
                         .dtype = TL_FLOAT64,
                         .data = values,
                         .stamps = &(double){0},
                         .losses = from->losses,
                         .quiet = true};
    for (size_t i = 0; i < planes.count; i++) {
        const tl_block *mark = tl_mark(ctx);
        page.first = planes.first + i * planes.step;
        TL_TRY(read_pages(ctx, from->stack, &page));
        tl_release(ctx, mark);
        TL_TRY(sink.take(ctx, sink.state, (const unsigned char *)values));
    }
    return TL_OK;
}

static tl_status read_frames(tl_context *ctx, const tl_file *file,
                             const tl_description *description, const tl_selection *selection) {
    (void)file;
    const tiff_stack *stack = description->state;
    if (!tl_cube_is_plain(&stack->cube)) {
        const tl_array_source pages = {read_pages_as_planes,
                                       &(page_source){stack, selection->losses}};
        return tl_gather_frames(ctx, pages, &stack->array, &stack->cube, (tl_lookup_table){0},
                                selection);
    }
    const tl_list times = stack->frames.layout.times;
    for (size_t index = 0; times.count == description->frames && index < selection->count; index++)
        selection->stamps[index] = ((double *)times.items)[tl_selected_frame(selection, index)];
    return read_pages(ctx, stack, selection);
}

const tl_format tl_format_tiff = {
    .name = "TIFF", .recognise = recognise, .describe = describe, .read = read_frames};
