/* FLIR's FFF, SEQ, CSQ and radiometric JPEG, as temperatures where the camera was calibrated.
 * Frames differ in length and pixels can look like a header, so they are found by walking from
 * block to block. The camera's record gives a range of counts, but the camera may clip well within
 * it, so it is not taken for the level of saturation. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/size.h"
#include "io/flir/jpeg.h"
#include "io/flir/jpeg_ls.h"
#include "io/flir/records.h"
#include "io/flir/scene.h"
#include "io/formats.h"
#include "io/list.h"
#include "io/png_counts.h"

/* A frame is unpacked in one library call, which Ctrl-C cannot stop. */
enum { MOST_MEGAPIXELS = 16 };

typedef struct {
    const tl_file *file;        /* that holds the blocks: of a JPEG, the one within it */
    tl_list blocks;             /* of tl_flir_block: those with pixels */
    tl_scene wanted;            /* the caller's changes */
    double *celsius;            /* [TL_COUNT_LEVELS]; NULL where counts are read */
    size_t valid_counts;        /* how many of them have a temperature */
    tl_calibration calibration; /* that the table was made from */
} flir_recording;

static bool recognise(const tl_file *file) {
    return memcmp(file->head, "FFF", 4) == 0;
}

static tl_status find_frames(tl_context *ctx, const tl_file *file, const tl_read_options *options,
                             tl_list *blocks, tl_description *description) {
    tl_flir_block block = {0};
    for (bool ends = false; !ends && blocks->count < options->frame_limit;) {
        TL_TRY(tl_flir_read_block(ctx, file, block.end, &block));
        if (block.cut_short)
            return tl_cut_short(ctx, options, description);
        if (block.pixels.size > 0)
            TL_TRY(tl_list_append(ctx, blocks, &block, sizeof block));
        description->frames = blocks->count;
        TL_TRY(tl_flir_ends_at(ctx, file, block.end, &ends));
    }
    return blocks->count > 0 ? TL_OK : TL_FAIL(ctx, "the FLIR file holds no frames");
}

static bool is_calibrated(const tl_calibration *camera) {
    return camera->r1 > 0 && camera->r2 > 0 && camera->b > 0;
}

/* Rebuilds the table from counts to temperatures if the calibration has changed. */
static tl_status update_table(tl_context *ctx, flir_recording *recording,
                              tl_calibration calibration) {
    TL_TRY(tl_settle_scene(ctx, recording->wanted, &calibration.scene));
    if (memcmp((char *)&calibration, (char *)&recording->calibration, sizeof calibration) != 0)
        recording->valid_counts = tl_temperature_table(&calibration, recording->celsius);
    recording->calibration = calibration;
    return TL_OK;
}

static tl_status describe_values(tl_context *ctx, const tl_flir_camera *camera, bool counts,
                                 flir_recording *recording, tl_description *description) {
    if (!counts && is_calibrated(&camera->calibration)) {
        TL_SCRATCH(ctx, double, celsius, TL_COUNT_LEVELS);
        recording->celsius = celsius;
        TL_TRY(update_table(ctx, recording, camera->calibration));
        if (recording->valid_counts == 0)
            recording->celsius = NULL;
    }
    snprintf(description->unit, sizeof description->unit, "%s",
             recording->celsius ? "C" : "counts");
    if (!counts && !recording->celsius)
        tl_note(description, "the file has no usable calibration, so the values are counts");
    return TL_OK;
}

static tl_status describe(tl_context *ctx, const tl_file *file, const tl_read_options *options,
                          tl_description *description) {
    TL_SCRATCH(ctx, flir_recording, recording, 1);
    *recording = (flir_recording){.file = file, .wanted = options->scene};
    description->state = recording;
    TL_TRY(find_frames(ctx, file, options, &recording->blocks, description));
    const tl_flir_block *first = recording->blocks.items;
    tl_flir_image image;
    tl_flir_camera camera;
    TL_TRY(tl_flir_read_image(ctx, file, first->pixels, &image));
    TL_TRY(tl_flir_read_camera(ctx, file, first->camera, &camera));
    if (image.rows * image.cols > (size_t)MOST_MEGAPIXELS << 20)
        return TL_FAIL(ctx, "expected frames of up to %d megapixels, got %zu x %zu",
                       MOST_MEGAPIXELS, image.cols, image.rows);
    description->rows = image.rows;
    description->cols = image.cols;
    description->fps = camera.fps;
    description->start = camera.stamp;
    TL_TRY(tl_check_expansion(ctx, file, description->frames * image.rows * image.cols * 2));
    return describe_values(ctx, &camera, options->counts, recording, description);
}

/* The counts of the selected rows, which follow one another. */
typedef struct {
    tl_samples first_row;
    int32_t near; /* the most by which lossy packing changed one */
} count_rows;

static tl_status load_counts(tl_context *ctx, const tl_file *file, const tl_flir_image *image,
                             const tl_selection *selection, count_rows *rows) {
    const size_t row_bytes = 2 * image->cols, skipped = selection->top * row_bytes;
    const bool plain = image->packing == TL_FLIR_PLAIN;
    const size_t size = plain ? selection->rows * row_bytes : image->data.size;
    TL_SCRATCH(ctx, unsigned char, bytes, size);
    *rows = (count_rows){.first_row = {bytes, image->cols, 2, {TL_UNSIGNED, 2, image->big_endian}}};
    if (plain)
        return tl_file_read(ctx, file, image->data.start + skipped, size, bytes);
    TL_TRY(tl_file_read(ctx, file, image->data.start, size, bytes));
    TL_SCRATCH(ctx, uint16_t, counts, image->rows * image->cols);
    rows->first_row.bytes = (unsigned char *)counts + skipped;
    rows->first_row.type.big_endian = TL_HOST_IS_BIG_ENDIAN;
    if (image->packing == TL_FLIR_JPEG_LS)
        return tl_jpeg_ls_decode(ctx, bytes, size, image->rows, image->cols, counts, &rows->near);
    const tl_file png = tl_file_of_bytes(bytes, size);
    return tl_png_counts(ctx, &png, image->rows, image->cols, (unsigned char *)counts,
                         &rows->first_row.type.big_endian);
}

/* The most that an error of `near` counts makes of the temperature of any of these counts. */
static double error_in_kelvin(const double *celsius, const double *counts, size_t count,
                              size_t near) {
    double error = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t level = (size_t)counts[i];
        const double below = celsius[level] - celsius[level - tl_size_min(near, level)];
        const double above =
            celsius[tl_size_min(level + near, TL_COUNT_LEVELS - 1)] - celsius[level];
        error = below > error ? below : error;
        error = above > error ? above : error;
    }
    return error;
}

static tl_status store_frame(tl_context *ctx, const double *celsius, count_rows rows,
                             const tl_selection *selection, size_t index) {
    tl_samples line = rows.first_row;
    TL_SCRATCH(ctx, double, values, line.count);
    size_t invalid = 0;
    for (size_t row = 0; row < selection->rows; row++, line.bytes += line.count * line.stride) {
        tl_samples_decode(line, values);
        if (rows.near > 0)
            tl_note_packing_error(selection,
                                  celsius ? error_in_kelvin(celsius, values + selection->left,
                                                            selection->cols, rows.near)
                                          : rows.near);
        for (size_t col = 0; celsius && col < line.count; col++) {
            values[col] = celsius[(uint16_t)values[col]];
            invalid += isnan(values[col]) != 0;
        }
        tl_store_values(selection, index, selection->top + row, 0, values, line.count);
    }
    if (2 * invalid > selection->rows * line.count)
        return TL_FAIL(ctx, "most pixels have no temperature under this calibration; give "
                            "emissivity or reflected_c, or read with counts = true");
    return TL_OK;
}

static tl_status read_frame(tl_context *ctx, const tl_description *description,
                            const tl_selection *selection, size_t index) {
    flir_recording *recording = description->state;
    const tl_file *file = recording->file;
    const tl_flir_block *block =
        (tl_flir_block *)recording->blocks.items + tl_selected_frame(selection, index);
    tl_flir_image image;
    tl_flir_camera camera;
    TL_TRY(tl_flir_read_image(ctx, file, block->pixels, &image));
    TL_TRY(tl_flir_read_camera(ctx, file, block->camera, &camera));
    if (image.rows != description->rows || image.cols != description->cols)
        return TL_FAIL(ctx, "expected %zu x %zu pixels, as in frame 1, got %zu x %zu",
                       description->cols, description->rows, image.cols, image.rows);
    selection->stamps[index] = camera.stamp;
    if (recording->celsius && is_calibrated(&camera.calibration))
        TL_TRY(update_table(ctx, recording, camera.calibration));
    count_rows rows;
    TL_TRY(load_counts(ctx, file, &image, selection, &rows));
    return store_frame(ctx, recording->celsius, rows, selection, index);
}

static tl_status read_frames(tl_context *ctx, const tl_file *file,
                             const tl_description *description, const tl_selection *selection) {
    (void)file;
    for (size_t index = 0; index < selection->count; index++) {
        const tl_block *mark = tl_mark(ctx);
        const tl_status status = read_frame(ctx, description, selection, index);
        if (status != TL_OK)
            return tl_name_place(ctx, status, "frame %zu", tl_selected_frame(selection, index) + 1);
        tl_release(ctx, mark);
        TL_TRY(tl_read_progress(ctx, selection, index + 1));
    }
    return TL_OK;
}

const tl_format tl_format_flir = {
    .name = "FLIR", .recognise = recognise, .describe = describe, .read = read_frames};

static bool recognise_jpeg(const tl_file *file) {
    return memcmp(file->head, "\xFF\xD8\xFF", 3) == 0;
}

static tl_status describe_jpeg(tl_context *ctx, const tl_file *file, const tl_read_options *options,
                               tl_description *description) {
    TL_SCRATCH(ctx, tl_file, within, 1);
    TL_TRY(tl_flir_block_of_jpeg(ctx, file, within));
    tl_read_options one_frame = *options;
    one_frame.frame_limit = 1;
    TL_TRY(describe(ctx, within, &one_frame, description));
    description->fps = NAN; /* That is the sensor's rate, and not the rate of the snapshots. */
    return TL_OK;
}

const tl_format tl_format_flir_jpeg = {.name = "FLIR JPEG",
                                       .recognise = recognise_jpeg,
                                       .describe = describe_jpeg,
                                       .read = read_frames};
