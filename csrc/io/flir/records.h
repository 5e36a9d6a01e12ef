/* The structure of FLIR's FFF blocks, which laid end to end make a SEQ or CSQ file. There is no
 * public specification; the layout is that known from ExifTool. */
#pragma once

#include "io/flir/radiometry.h"

typedef struct {
    size_t start, size; /* in the file; a size of 0 if there is no such record */
} tl_flir_record;

typedef struct {
    tl_flir_record pixels, camera;
    size_t end;     /* where the next block starts */
    bool cut_short; /* the rest is then meaningless */
} tl_flir_block;

tl_status tl_flir_read_block(tl_context *ctx, const tl_file *file, size_t start,
                             tl_flir_block *block);

/* Whether no more than a few spare bytes follow `start`, as some cameras leave after a block. */
tl_status tl_flir_ends_at(tl_context *ctx, const tl_file *file, size_t start, bool *ends);

typedef enum { TL_FLIR_PLAIN, TL_FLIR_JPEG_LS, TL_FLIR_PNG } tl_flir_packing;

typedef struct {
    size_t rows, cols;
    tl_flir_packing packing;
    bool big_endian;     /* of plain counts */
    tl_flir_record data; /* the counts, or their compressed form */
} tl_flir_image;

tl_status tl_flir_read_image(tl_context *ctx, const tl_file *file, tl_flir_record record,
                             tl_flir_image *image);

/* The camera's record. Fields beyond the end of a short record are 0, except the time stamp, which
 * is NAN. */
typedef struct {
    tl_calibration calibration;
    double stamp, fps;
} tl_flir_camera;

tl_status tl_flir_read_camera(tl_context *ctx, const tl_file *file, tl_flir_record record,
                              tl_flir_camera *camera);
