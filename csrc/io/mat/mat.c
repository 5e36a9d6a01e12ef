/* MATLAB files of versions 4, 5 and 7.3. matio reads them in a child process. */
#include <string.h>

#include "io/formats.h"
#include "io/mat/check.h"
#include "io/mat/library.h"

enum { VERSION_5 = 0x0100, VERSION_7_3 = 0x0200 };

static bool is_big_endian(const tl_file *file) {
    return memcmp(file->head + 126, "MI", 2) == 0;
}

/* 0 if the file has no header of version 5 or later. */
static size_t version_of(const tl_file *file) {
    const bool marked = is_big_endian(file) || memcmp(file->head + 126, "IM", 2) == 0;
    return marked ? tl_unpack(file->head + 124, 2, is_big_endian(file)) : 0;
}

/* Version 4 has no signature: it starts with a 32-bit code below 1100, in either byte order. */
static bool recognise(const tl_file *file) {
    if (version_of(file) == VERSION_5 || version_of(file) == VERSION_7_3)
        return true;
    return tl_file_ends_in(file, ".mat") &&
           (tl_unpack(file->head, 4, false) < 1100 || tl_unpack(file->head, 4, true) < 1100);
}

static tl_status check_variables(tl_context *ctx, const tl_file *file, bool thorough) {
    if (version_of(file) == VERSION_5)
        return tl_mat_check_version_5(ctx, file, is_big_endian(file), thorough);
    return version_of(file) == VERSION_7_3 ? TL_OK : tl_mat_check_version_4(ctx, file);
}

static tl_status check_thoroughly(tl_context *ctx, const tl_file *file) {
    return check_variables(ctx, file, true);
}

static tl_status describe(tl_context *ctx, const tl_file *file, const tl_read_options *options,
                          tl_description *description) {
    TL_TRY(check_variables(ctx, file, false));
    description->sequential = version_of(file) == VERSION_5;
    return tl_remote_describe(ctx, file, tl_mat_open, options, description);
}

static tl_status read_frames(tl_context *ctx, const tl_file *file,
                             const tl_description *description, const tl_selection *selection) {
    (void)file;
    /* The full check unpacks the whole variable while the child unpacks it too. It is made only if
     * the selection reaches the second half, since it would otherwise cost more than the read. */
    const bool far = 2 * tl_selected_frame(selection, selection->count) > description->frames;
    return tl_remote_read(ctx, description, selection, far ? check_thoroughly : NULL);
}

const tl_format tl_format_mat = {.name = "MATLAB",
                                 .recognise = recognise,
                                 .describe = describe,
                                 .read = read_frames,
                                 .one_at_a_time = true};
