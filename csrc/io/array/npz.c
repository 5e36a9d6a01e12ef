/* NumPy's NPZ, a ZIP archive of NPY files, through libzip. */
#include <stdio.h>
#include <string.h>
#include <zip.h>

#include "base/size.h"
#include "io/array/container.h"
#include "io/array/npy_header.h"
#include "io/formats.h"
#include "io/list.h"

#define ENDING ".npy"

/* In the header of the archive's first member. */
enum { NAME_LENGTH = 26, NAME = 30 };
enum { PIECE_BYTES = 1 << 20 };

typedef struct {
    zip_stat_t entry;
    size_t start; /* of the numbers within it */
} member;

typedef struct {
    zip_t *zip;
    tl_list members, variables; /* one member for each tl_variable */
    tl_container container;
} archive;

static bool is_array_name(const char *name, size_t length) {
    return length > strlen(ENDING) &&
           memcmp(name + length - strlen(ENDING), ENDING, strlen(ENDING)) == 0;
}

static bool recognise(const tl_file *file) {
    const size_t length = tl_unpack(file->head + NAME_LENGTH, 2, false);
    return memcmp(file->head, "PK\3\4", 4) == 0 && NAME + length <= sizeof file->head &&
           is_array_name((const char *)file->head + NAME, length);
}

static tl_status explain(tl_context *ctx, const char *cause) {
    return TL_FAIL(ctx, "the NPZ archive is damaged or cut short (%s)", cause);
}

static void close_archive(void *zip) {
    zip_discard(zip);
}

static void close_member(void *stream) {
    zip_fclose(stream);
}

static tl_status open_member(tl_context *ctx, zip_t *zip, const member *wanted,
                             zip_file_t **stream) {
    *stream = zip_fopen_index(zip, wanted->entry.index, 0);
    return *stream ? tl_defer(ctx, close_member, *stream) : explain(ctx, zip_strerror(zip));
}

static tl_status read_bytes(tl_context *ctx, zip_file_t *stream, unsigned char *bytes,
                            size_t count) {
    for (size_t done = 0; done < count;) {
        TL_TRY(tl_poll(ctx));
        const zip_int64_t got =
            zip_fread(stream, bytes + done, tl_size_min(count - done, PIECE_BYTES));
        if (got <= 0)
            return explain(ctx, got < 0 ? zip_file_strerror(stream) : "an array ends early");
        done += (size_t)got;
    }
    return TL_OK;
}

/* Compressed data has no index, so it is unpacked and dropped. */
static tl_status skip_bytes(tl_context *ctx, const member *within, zip_file_t *stream,
                            size_t count) {
    unsigned char dropped[1 << 14];
    if (within->entry.comp_method == ZIP_CM_STORE && count > sizeof dropped)
        return zip_fseek(stream, (zip_int64_t)count, SEEK_CUR) == 0
                   ? TL_OK
                   : explain(ctx, zip_file_strerror(stream));
    for (size_t done = 0; done < count; done += sizeof dropped)
        TL_TRY(read_bytes(ctx, stream, dropped, tl_size_min(count - done, sizeof dropped)));
    return TL_OK;
}

static tl_status read_planes(tl_context *ctx, void *state, const tl_variable *variable,
                             tl_planes planes, tl_plane_sink sink) {
    const archive *npz = state;
    const member *own = (member *)npz->members.items + variable->place;
    const size_t bytes = planes.items * variable->type.size;
    const tl_block *mark = tl_mark(ctx);
    zip_file_t *stream;
    TL_TRY(open_member(ctx, npz->zip, own, &stream));
    TL_SCRATCH(ctx, unsigned char, plane, bytes);
    size_t position = 0;
    for (size_t i = 0; i < planes.count; i++) {
        const size_t start = own->start + (planes.first + i * planes.step) * bytes;
        TL_TRY(skip_bytes(ctx, own, stream, start - position));
        TL_TRY(read_bytes(ctx, stream, plane, bytes));
        TL_TRY(sink.take(ctx, sink.state, plane));
        position = start + bytes;
    }
    /* libzip compares the checksum on a read past the end. That is worth the rest of the member,
     * unless it is longer than what was read. */
    if (own->entry.size - position <= position) {
        TL_TRY(skip_bytes(ctx, own, stream, own->entry.size - position));
        if (zip_fread(stream, plane, 1) < 0)
            return explain(ctx, zip_file_strerror(stream));
    }
    tl_release(ctx, mark);
    return TL_OK;
}

static tl_status read_header(tl_context *ctx, zip_t *zip, member *own, tl_variable *variable) {
    const size_t size = tl_size_min(own->entry.size, TL_NPY_MOST_HEADER_BYTES);
    const tl_block *mark = tl_mark(ctx);
    zip_file_t *stream;
    TL_TRY(open_member(ctx, zip, own, &stream));
    TL_SCRATCH(ctx, unsigned char, bytes, size);
    TL_TRY(read_bytes(ctx, stream, bytes, size));
    const tl_file head = tl_file_of_bytes(bytes, size);
    TL_TRY(tl_npy_read_header(ctx, &head, variable, &own->start));
    tl_release(ctx, mark);
    const size_t claimed = tl_size_mul(tl_shape_count(variable->shape), variable->type.size);
    if (!variable->flaw[0] && claimed > own->entry.size - own->start)
        return TL_FAIL(ctx, "the array is cut short: it is smaller than its header claims");
    return TL_OK;
}

static tl_status add_member(tl_context *ctx, archive *npz, size_t index) {
    member own;
    if (zip_stat_index(npz->zip, index, 0, &own.entry) != 0)
        return explain(ctx, zip_strerror(npz->zip));
    const size_t length = strlen(own.entry.name);
    if (!is_array_name(own.entry.name, length))
        return TL_OK;
    tl_variable variable = {.place = npz->members.count};
    snprintf(variable.name, sizeof variable.name, "%.*s", (int)(length - strlen(ENDING)),
             own.entry.name);
    TL_TRY(tl_name_place(ctx, read_header(ctx, npz->zip, &own, &variable), "%s", variable.name));
    TL_TRY(tl_list_append(ctx, &npz->members, &own, sizeof own));
    return tl_list_append(ctx, &npz->variables, &variable, sizeof variable);
}

static tl_status describe(tl_context *ctx, const tl_file *file, const tl_read_options *options,
                          tl_description *description) {
    TL_SCRATCH(ctx, archive, npz, 1);
    int code;
    *npz = (archive){.zip = zip_open(file->path, ZIP_RDONLY, &code)};
    if (!npz->zip)
        return explain(ctx, code == ZIP_ER_MEMORY ? "or there is not enough memory"
                                                  : "it has no sound list of its members");
    TL_TRY(tl_defer(ctx, close_archive, npz->zip));
    for (zip_int64_t index = 0; index < zip_get_num_entries(npz->zip, 0); index++)
        TL_TRY(add_member(ctx, npz, (size_t)index));
    npz->container = (tl_container){.variables = npz->variables.items,
                                    .count = npz->variables.count,
                                    .source = {read_planes, npz}};
    description->sequential = true;
    description->state = &npz->container;
    return tl_container_describe(ctx, file, &npz->container, options, description);
}

static tl_status read_frames(tl_context *ctx, const tl_file *file,
                             const tl_description *description, const tl_selection *selection) {
    (void)file;
    return tl_container_read(ctx, description->state, selection);
}

const tl_format tl_format_npz = {
    .name = "NPZ", .recognise = recognise, .describe = describe, .read = read_frames};
