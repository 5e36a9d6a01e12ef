#include "io/mat/library.h"

#include <hdf5.h>
#include <limits.h>
#include <matio.h>
#include <stdio.h>
#include <string.h>

#include "base/size.h"

/* matio unpacks a compressed variable from its start for each read, so those are read in larger
 * slabs. */
enum { SLAB_BYTES = 32 << 20, COMPRESSED_SLAB_BYTES = 1 << 30 };

/* matio reports some failures only to its log, and goes on with zeros. */
static char complaint[256];

#if MATIO_VERSION >= 1527
typedef const char *log_message;
#else
typedef char *log_message;
#endif

static void keep_complaint(int level, log_message message) {
    if (level <= MATIO_LOG_LEVEL_CRITICAL || strstr(message, "end-of-file"))
        snprintf(complaint, sizeof complaint, "%.*s", (int)strcspn(message, "\n"), message);
}

static herr_t keep_string(hid_t from, hid_t to, H5T_cdata_t *conversion, size_t count,
                          size_t stride, size_t background_stride, void *buffer, void *background,
                          hid_t properties) {
    (void)count, (void)stride, (void)background_stride, (void)buffer, (void)background,
        (void)properties;
    if (conversion->command != H5T_CONV_INIT)
        return 0;
    const bool applies = H5Tget_size(from) == H5Tget_size(to) && H5Tis_variable_str(from) == 0;
    return applies ? 0 : -1;
}

/* Python's writers of version 7.3 pad the name of a class where MATLAB terminates it. matio has
 * HDF5 convert the one into the other, which makes "doubl" of "double"; so that is turned off. */
static void keep_class_names_whole(void) {
    H5Tregister(H5T_PERS_SOFT, "keep", H5T_C_S1, H5T_C_S1, keep_string);
}

static tl_status check_matio(tl_context *ctx, bool succeeded) {
    if (succeeded && !complaint[0])
        return TL_OK;
    return TL_FAIL(ctx, "the MATLAB file is damaged or cut short%s%s", complaint[0] ? ": " : "",
                   complaint);
}

static tl_sample_type type_of(const matvar_t *variable) {
    const enum matio_classes class = variable->class_type;
    const bool is_signed =
        class == MAT_C_INT8 || class == MAT_C_INT16 || class == MAT_C_INT32 || class == MAT_C_INT64;
    const tl_sample_kind kind = class == MAT_C_DOUBLE || class == MAT_C_SINGLE ? TL_FLOATING
                                : is_signed                                    ? TL_SIGNED
                                                                               : TL_UNSIGNED;
    return (tl_sample_type){kind, Mat_SizeOfClass(class), TL_HOST_IS_BIG_ENDIAN};
}

/* NULL if the array can be read. */
static const char *flaw_of(const matvar_t *array) {
    if (array->class_type == MAT_C_SPARSE)
        return "sparse";
    if (array->class_type == MAT_C_CHAR)
        return "text";
    if (array->class_type < MAT_C_DOUBLE || array->class_type > MAT_C_UINT64)
        return "an object";
    if (array->isComplex)
        return "complex";
    return array->rank > TL_MAX_RANK ? "too many axes" : NULL;
}

typedef struct {
    mat_t *mat;
    tl_list *variables;
    tl_list arrays; /* of matvar_t *, one for each of the variables */
} mat_file;

static tl_status add_array(tl_context *ctx, mat_file *file, matvar_t *array, const char *name) {
    tl_variable variable = {.column_major = true, .from_matlab = true, .place = file->arrays.count};
    snprintf(variable.name, sizeof variable.name, "%s", name);
    if (flaw_of(array)) {
        snprintf(variable.flaw, sizeof variable.flaw, "%s", flaw_of(array));
    } else {
        variable.type = type_of(array);
        variable.shape.rank = (size_t)array->rank;
        memcpy(variable.shape.extent, array->dims, variable.shape.rank * sizeof *array->dims);
    }
    TL_TRY(tl_list_append(ctx, &file->arrays, (void *)&array, sizeof(matvar_t *)));
    return tl_list_append(ctx, file->variables, &variable, sizeof variable);
}

static tl_status gather(tl_context *ctx, mat_file *file, matvar_t *variable, const char *name);

static tl_status gather_members(tl_context *ctx, mat_file *file, matvar_t *variable,
                                const char *name) {
    const bool cells = variable->class_type == MAT_C_CELL;
    const size_t fields = cells ? 1 : Mat_VarGetNumberOfFields(variable);
    char *const *field_names = Mat_VarGetStructFieldnames(variable);
    size_t items = 1;
    for (int axis = 0; axis < variable->rank; axis++)
        items = tl_size_mul(items, variable->dims[axis]);
    for (size_t i = 0; variable->data && i < tl_size_mul(items, fields); i++) {
        char inner[TL_NAME_SIZE];
        int length;
        if (cells)
            length = snprintf(inner, sizeof inner, "%s{%zu}", name, i + 1);
        else if (items == 1)
            length = snprintf(inner, sizeof inner, "%s.%s", name, field_names[i]);
        else
            length = snprintf(inner, sizeof inner, "%s(%zu).%s", name, i / fields + 1,
                              field_names[i % fields]);
        /* The limit on a name's length also bounds the depth of this recursion. */
        if (length < TL_NAME_SIZE)
            TL_TRY(gather(ctx, file, ((matvar_t **)variable->data)[i], inner));
    }
    return TL_OK;
}

static tl_status gather(tl_context *ctx, mat_file *file, matvar_t *variable, const char *name) {
    if (!variable || variable->rank < 2 || !variable->dims)
        return TL_OK;
    if (variable->class_type == MAT_C_CELL || variable->class_type == MAT_C_STRUCT)
        return gather_members(ctx, file, variable, name);
    return add_array(ctx, file, variable, name);
}

/* What seq:save put beside the frames. MATLAB saves it again as 16-bit characters. */
static tl_status read_metadata(tl_context *ctx, const mat_file *file, const char **metadata) {
    const tl_variable *variables = file->variables->items;
    const matvar_t *text = NULL;
    for (size_t i = 0; !text && i < file->variables->count; i++)
        if (strcmp(variables[i].name, "thermolua") == 0 && strcmp(variables[i].flaw, "text") == 0)
            text = Mat_VarRead(file->mat, "thermolua");
    if (!text || text->class_type != MAT_C_CHAR || !text->data)
        return TL_OK;
    const size_t width = text->data_size == 2 ? 2 : 1;
    TL_SCRATCH(ctx, char, json, 3 * text->nbytes + 1);
    *metadata = json;
    *json = '\0';
    for (size_t i = 0; i < text->nbytes / width; i++) {
        const unsigned code =
            tl_unpack((unsigned char *)text->data + i * width, width, TL_HOST_IS_BIG_ENDIAN);
        json += sprintf(json, width == 2 && code > 127 ? "\\u%04x" : "%c", code);
    }
    return TL_OK;
}

typedef struct {
    mat_t *mat;
    matvar_t *array;
} open_array;

static tl_status read_slab(tl_context *ctx, void *state, const tl_slab *slab, void *bytes) {
    const open_array *from = state;
    int start[TL_MAX_RANK], stride[TL_MAX_RANK], edge[TL_MAX_RANK];
    for (size_t axis = 0; axis < TL_MAX_RANK; axis++) {
        start[axis] = (int)slab->start[axis];
        stride[axis] = (int)slab->stride[axis];
        edge[axis] = (int)slab->count[axis];
    }
    return check_matio(ctx,
                       Mat_VarReadData(from->mat, from->array, bytes, start, stride, edge) == 0);
}

static tl_status read_planes(tl_context *ctx, void *state, const tl_variable *variable,
                             tl_planes planes, tl_plane_sink sink) {
    const mat_file *file = state;
    matvar_t *array = ((matvar_t **)file->arrays.items)[variable->place];
    const size_t plane_count = tl_shape_count(variable->shape) / planes.items;
    if (planes.items > INT_MAX || plane_count > INT_MAX)
        return TL_FAIL(ctx, "the array is too large for matio; save it as NPY or TIFF");
    /* matio misplaces the slabs of more than three axes in older files, whose planes lie end to
     * end. */
    tl_variable seen = *variable;
    if (seen.shape.rank > 3 && Mat_GetVersion(file->mat) != MAT_FT_MAT73) {
        size_t rows = 1;
        for (size_t axis = 0; rows == 1 && planes.items > 1; axis++)
            rows = seen.shape.extent[axis];
        seen.shape = TL_SHAPE(rows, planes.items / rows, plane_count);
        memcpy(array->dims, seen.shape.extent, 3 * sizeof *array->dims);
        array->rank = 3;
    }
    const size_t bytes = array->compression ? COMPRESSED_SLAB_BYTES : SLAB_BYTES;
    return tl_read_in_slabs(ctx, &seen, planes,
                            tl_size_blocks(bytes, planes.items * variable->type.size), read_slab,
                            &(open_array){file->mat, array}, sink);
}

tl_status tl_mat_open(tl_context *ctx, const tl_file *file, tl_list *variables,
                      tl_container *container) {
    Mat_LogInitFunc("thermolua", keep_complaint);
    TL_SCRATCH(ctx, mat_file, opened, 1);
    *opened = (mat_file){.mat = Mat_Open(file->path, MAT_ACC_RDONLY), .variables = variables};
    TL_TRY(check_matio(ctx, opened->mat != NULL));
    if (Mat_GetVersion(opened->mat) == MAT_FT_MAT73)
        keep_class_names_whole();
    for (matvar_t *variable; (variable = Mat_VarReadNextInfo(opened->mat));)
        if (variable->name && variable->name[0]) /* MATLAB keeps its objects under no name */
            TL_TRY(gather(ctx, opened, variable, variable->name));
    TL_TRY(read_metadata(ctx, opened, &container->metadata));
    complaint[0] = '\0'; /* matio also complains of variables that it passes over */
    container->source = (tl_array_source){read_planes, opened};
    return TL_OK;
}
