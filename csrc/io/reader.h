/* The interface behind which each format is one file. To add one, define a tl_format and list it
 * in io/formats.c.
 *
 * A file is described first, so that the caller can make room for the part that it wants. Then it
 * is opened and described anew, and that part is read. The files of a folder are handled on all
 * threads at once, each with a context of its own whose `threads` is 1, so a format keeps no
 * global state. Messages give the cause alone: the path is put in front of them. */
#pragma once

#include "base/tensor.h"
#include "io/file.h"
#include "io/samples.h"

/* The conditions of a measurement, for radiometric correction. Each is NAN where the file's own
 * value is to be used. */
typedef struct {
    double emissivity, distance_m, humidity, window_transmission;
    double reflected_c, air_c, window_c;
} tl_scene;

/* The edges of a table of text that number its columns or rows. */
typedef enum {
    TL_NUMBERING_UNKNOWN,
    TL_NUMBERING_NONE,
    TL_NUMBERING_TOP,
    TL_NUMBERING_LEFT,
    TL_NUMBERING_BOTH
} tl_numbering;

typedef enum { TL_UNSAID, TL_NO, TL_YES } tl_answer;

/* For tl_read_options.series: all the pages that are alike make one recording. */
#define TL_ALL_SERIES SIZE_MAX

typedef struct {
    size_t frame_limit;     /* no later frame is wanted, so `describe` may stop counting here */
    bool whole_frames;      /* leave out a last frame that is cut short */
    bool plain_array;       /* numbers are wanted as they are stored, and need not be a recording */
    char separator;         /* text: between values, ' ' for any run of blanks; 0 to detect it */
    char decimal;           /* text: '.' or ','; 0 to detect it */
    tl_numbering numbering; /* text */
    size_t frame_rows;      /* text: the height of a frame; 0 to detect it */
    size_t frame_cols;      /* text: its width; 0 for that of the table */
    size_t skip_lines;      /* text: how many lines at the top are no rows, whatever they hold */
    bool alone;             /* text: the file is all of the recording, and not one of a series */
    const char *variable;   /* MATLAB, HDF5, NPZ: which to take; NULL for the only candidate */
    bool image_wanted;      /* MATLAB, HDF5, NPZ: an image goes before a stack */
    size_t frame_axis;      /* arrays: from 1, in the shape as its owners print it; 0 if unsaid */
    size_t series;          /* TIFF: which to take, from 1; 0 for the only candidate */
    tl_answer swap_bytes;   /* PNG */
    bool counts;            /* FLIR: do not convert to temperature */
    tl_scene scene;
    struct {
        size_t rows, cols; /* 0 unless the file is to be taken as raw binary */
        size_t header_bytes, frame_header_bytes;
        tl_sample_type type;
    } raw;
} tl_read_options;

/* The default options. */
tl_read_options tl_read_defaults(void);

/* What a file says of its recording. Fields that it does not give stay 0 or NAN. */
typedef struct {
    size_t frames, rows, cols;
    tl_shape shape; /* of the array as stored, if that is not [frames, rows, cols] */
    tl_dtype dtype; /* the narrowest that holds the values */
    char unit[32];  /* "C", "K", "F", "counts", or the file's own word */
    double pixel_mm;
    double saturation;  /* in the unit of the values */
    double fps;         /* serves where there are no time stamps */
    double start;       /* the first frame's stamp, if stamps are from a clock and not from 0 */
    const double *lamp; /* [frames]: the lamp's signal, in the arena */
    /* The axes of an array that were taken for frames, rows and columns, as frame_axis counts
     * them, if only custom speaks for that. */
    size_t assumed_axes[3];
    bool sequential;      /* a frame cannot be had without going through many others */
    const char *metadata; /* JSON that the file carries, in the arena */
    char notes[TL_MESSAGE_SIZE];
    void *state; /* the format's own, in the arena, from `describe` to `read` */
} tl_description;

/* How the values that were read differ from those that were measured. It starts as zeros. */
typedef struct {
    double packing_error;   /* the most that lossy packing changed a value, before any scale */
    atomic_bool rounded;    /* float32 rounded a value that is larger than any 16-bit count */
    atomic_bool overflowed; /* float32 made a value infinite */
} tl_losses;

/* Frames first, first + step, ... cropped to a rectangle. All of it lies within the description. */
typedef struct {
    size_t first, step, count;
    size_t top, left, rows, cols;
    double scale, offset; /* applied by tl_store_* */
    tl_dtype dtype;
    void *data;     /* [count, rows, cols], filled through tl_store_* */
    double *stamps; /* [count] seconds, NAN until set; times of day may wrap at midnight */
    tl_losses *losses;
    bool quiet; /* it is a piece of a larger selection, which reports the progress */
} tl_selection;

typedef struct {
    const char *name;
    /* Whether the file is of this format, judged from file->head and file->size alone. */
    bool (*recognise)(const tl_file *file);
    /* Must refuse sizes that the file is too small to hold, since room is made for them next. */
    tl_status (*describe)(tl_context *ctx, const tl_file *file, const tl_read_options *options,
                          tl_description *description);
    /* Calls tl_read_progress for each frame. It may come again with another context, and so keeps
     * no scratch in the state. */
    tl_status (*read)(tl_context *ctx, const tl_file *file, const tl_description *description,
                      const tl_selection *selection);
    bool one_at_a_time; /* its files are handled on the calling thread only */
} tl_format;

/* Adds a sentence to the notes, unless it is there already. */
void tl_note(tl_description *description, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Puts a place, such as a frame, before the message of a failure. Returns the status. */
tl_status tl_name_place(tl_context *ctx, tl_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* For `describe`, when the frame after description->frames whole ones is cut short: an error
 * that names it or, if the options allow, a note. */
tl_status tl_cut_short(tl_context *ctx, const tl_read_options *options,
                       tl_description *description);

/* For `describe`: refuses compressed data that claims to unpack to more than is credible. */
tl_status tl_check_expansion(tl_context *ctx, const tl_file *file, size_t unpacked_bytes);

/* The frame of the file that becomes frame `index` of the selection. */
static inline size_t tl_selected_frame(const tl_selection *selection, size_t index) {
    return selection->first + index * selection->step;
}

static inline bool tl_selects_row(const tl_selection *selection, size_t row) {
    return row >= selection->top && row - selection->top < selection->rows;
}

static inline tl_status tl_read_progress(tl_context *ctx, const tl_selection *selection,
                                         size_t done) {
    return selection->quiet ? tl_poll(ctx) : tl_progress(ctx, "reading", done, selection->count);
}

/* Frame `index` of the selection, as a selection of its own. */
tl_selection tl_selection_frame(const tl_selection *selection, size_t index);

/* For `read`: lossy packing may have changed values by so much. */
void tl_note_packing_error(const tl_selection *selection, double error);

/* Each stores a run of one row into frame `index` of the selection. `row` and `col` are where the
 * run starts in the uncropped frame; what lies outside the crop is dropped. Safe on any thread. */
void tl_store_values(const tl_selection *selection, size_t index, size_t row, size_t col,
                     const double *values, size_t count);
void tl_store_samples(const tl_selection *selection, size_t index, size_t row, size_t col,
                      tl_samples samples);
