/* NumPy's NPY: a header and the numbers of one array. */
#include <string.h>

#include "base/size.h"
#include "io/array/gather.h"
#include "io/array/npy_header.h"
#include "io/formats.h"
#include "io/plain.h"

typedef struct {
    const tl_file *file;
    tl_variable variable;
    tl_cube cube;
    tl_plain_layout layout;
} npy_array;

static bool recognise(const tl_file *file) {
    return memcmp(file->head, "\x93NUMPY", 6) == 0;
}

static tl_status describe(tl_context *ctx, const tl_file *file, const tl_read_options *options,
                          tl_description *description) {
    TL_SCRATCH(ctx, npy_array, array, 1);
    *array = (npy_array){.file = file};
    description->state = array;
    const tl_variable *variable = &array->variable;
    TL_TRY(tl_npy_read_header(ctx, file, &array->variable, &array->layout.start));
    if (variable->flaw[0])
        return TL_FAIL(ctx, "expected real numbers of up to 64 bits, got %s", variable->flaw);
    array->layout.type = variable->type;
    TL_TRY(tl_describe_cube(ctx, variable, 0, options, description, &array->cube));
    if (tl_cube_is_plain(&array->cube))
        return tl_plain_describe(ctx, file, array->layout, options, description);
    /* The frames are interleaved, so a truncated file has no whole one. */
    const size_t bytes = tl_size_mul(tl_shape_count(variable->shape), variable->type.size);
    if (bytes > file->size - array->layout.start)
        return TL_FAIL(ctx, "the file is cut short: it is smaller than its header claims");
    return TL_OK;
}

static tl_status read_planes(tl_context *ctx, void *state, const tl_variable *variable,
                             tl_planes planes, tl_plane_sink sink) {
    const npy_array *array = state;
    const size_t bytes = planes.items * variable->type.size;
    TL_SCRATCH(ctx, unsigned char, plane, bytes);
    for (size_t i = 0; i < planes.count; i++) {
        const size_t start = array->layout.start + (planes.first + i * planes.step) * bytes;
        TL_TRY(tl_file_read(ctx, array->file, start, bytes, plane));
        TL_TRY(sink.take(ctx, sink.state, plane));
    }
    return TL_OK;
}

static tl_status read_frames(tl_context *ctx, const tl_file *file,
                             const tl_description *description, const tl_selection *selection) {
    npy_array *array = description->state;
    if (tl_cube_is_plain(&array->cube))
        return tl_plain_read(ctx, file, array->layout, description, selection);
    return tl_gather_frames(ctx, (tl_array_source){read_planes, array}, &array->variable,
                            &array->cube, (tl_lookup_table){0}, selection);
}

const tl_format tl_format_npy = {
    .name = "NPY", .recognise = recognise, .describe = describe, .read = read_frames};
