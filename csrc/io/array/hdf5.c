/* HDF5 through libhdf5. All but the format's own three functions at the end run in a child process,
 * which closes only what there could be many of. */
#include <hdf5.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/size.h"
#include "io/array/remote.h"
#include "io/formats.h"
#include "io/keys.h"

enum { SLAB_BYTES = 32 << 20, LZF_FILTER = 32000, MOST_ATTRIBUTE_BYTES = 1 << 10 };

typedef struct {
    tl_context *ctx;
    hid_t file;
    tl_list *variables;
    tl_status status;
} hdf5_file;

static tl_status explain_damage(tl_context *ctx) {
    return TL_FAIL(ctx, "the HDF5 file is damaged or cut short");
}

/* The type in which a dataset's numbers are read. */
static hid_t memory_type(hid_t dataset) {
    const hid_t stored = H5Dget_type(dataset);
    const hid_t native = H5Tget_native_type(stored, H5T_DIR_ASCEND);
    H5Tclose(stored);
    return native;
}

/* Returns the flaw, or "". h5py stores booleans as an enumeration. */
static const char *find_type(hid_t dataset, tl_sample_type *type) {
    const hid_t native = memory_type(dataset);
    const H5T_class_t class = H5Tget_class(native);
    *type = (tl_sample_type){.kind = class == H5T_FLOAT                    ? TL_FLOATING
                                     : H5Tget_sign(native) == H5T_SGN_NONE ? TL_UNSIGNED
                                                                           : TL_SIGNED,
                             .size = tl_size_min(H5Tget_size(native), UINT8_MAX),
                             .big_endian = TL_HOST_IS_BIG_ENDIAN};
    H5Tclose(native);
    if ((class == H5T_INTEGER || class == H5T_FLOAT || class == H5T_ENUM) &&
        tl_sample_is_known(*type))
        return "";
    return class == H5T_STRING     ? "text"
           : class == H5T_COMPOUND ? "complex, or records"
                                   : "another type";
}

/* Returns the flaw, or "". */
static const char *find_shape(hid_t dataset, tl_shape *shape) {
    hsize_t extents[H5S_MAX_RANK];
    const hid_t space = H5Dget_space(dataset);
    const int rank = H5Sget_simple_extent_dims(space, extents, NULL);
    *shape = TL_SHAPE(H5Sget_simple_extent_type(space) == H5S_SCALAR);
    H5Sclose(space);
    if (rank > TL_MAX_RANK)
        return "too many axes";
    for (int axis = 0; axis < rank; axis++)
        shape->extent[axis] = extents[axis];
    shape->rank = rank > 0 ? (size_t)rank : 1;
    return "";
}

/* text: [MOST_ATTRIBUTE_BYTES] of zeros, which stay unless the attribute is one string. */
static void read_text_attribute(hid_t dataset, const char *name, char *text) {
    if (H5Aexists(dataset, name) <= 0)
        return;
    const hid_t attribute = H5Aopen(dataset, name, H5P_DEFAULT);
    const hid_t type = H5Aget_type(attribute), space = H5Aget_space(attribute);
    char *held = NULL;
    if (H5Tget_class(type) == H5T_STRING && H5Sget_simple_extent_npoints(space) == 1) {
        if (H5Tis_variable_str(type) > 0)
            H5Aread(attribute, type, (void *)&held);
        else if (H5Tget_size(type) < MOST_ATTRIBUTE_BYTES)
            H5Aread(attribute, type, text);
    }
    if (held)
        snprintf(text, MOST_ATTRIBUTE_BYTES, "%s", held);
    H5free_memory(held);
    H5Sclose(space);
    H5Tclose(type);
    H5Aclose(attribute);
}

/* A unit is a word or, from pyThermoNDT, JSON that has it as its "symbol". */
static void find_unit(hid_t dataset, tl_variable *variable) {
    static const char *const names[] = {"Unit", "unit", "units"};
    static const char *const spellings[][2] = {{"°C", "C"},     {"degC", "C"}, {"celsius", "C"},
                                               {"kelvin", "K"}, {"a. u.", ""}, {"1", ""}};
    char text[MOST_ATTRIBUTE_BYTES] = "";
    for (size_t i = 0; !text[0] && i < sizeof names / sizeof *names; i++)
        read_text_attribute(dataset, names[i], text);
    const char *symbol = text[0] == '{' ? tl_text_after(text, "\"symbol\":") : text;
    if (!symbol)
        return;
    symbol += strspn(symbol, " \"");
    /* Python's JSON spells the degree sign as an escape. */
    symbol += strncmp(symbol, "\\u00b0", strlen("\\u00b0")) == 0 ? strlen("\\u00b0") : 0;
    snprintf(variable->unit, sizeof variable->unit, "%.*s", (int)strcspn(symbol, "\""), symbol);
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        if (strcasecmp(variable->unit, spellings[i][0]) == 0)
            snprintf(variable->unit, sizeof variable->unit, "%s", spellings[i][1]);
}

/* The scale-offset filter keeps so many decimals of a float. */
static double packing_error_of(hid_t dataset) {
    const hid_t layout = H5Dget_create_plist(dataset);
    unsigned flags, settings[2] = {0};
    size_t count = 2;
    const bool rounds = H5Pget_filter_by_id2(layout, H5Z_FILTER_SCALEOFFSET, &flags, &count,
                                             settings, 0, NULL, NULL) >= 0 &&
                        settings[0] == H5Z_SO_FLOAT_DSCALE;
    H5Pclose(layout);
    return rounds ? pow(10, -(double)(int)settings[1]) : 0;
}

/* Soft links only repeat a name, and external ones lead to other files. */
static herr_t visit_link(hid_t root, const char *name, const H5L_info_t *link, void *state) {
    hdf5_file *file = state;
    if (link->type != H5L_TYPE_HARD || strlen(name) >= TL_NAME_SIZE)
        return 0;
    const hid_t object = H5Oopen(root, name, H5P_DEFAULT);
    if (H5Iget_type(object) == H5I_DATASET) {
        tl_variable variable = {.packing_error = packing_error_of(object),
                                .place = file->variables->count};
        const char *of_type = find_type(object, &variable.type);
        const char *of_shape = find_shape(object, &variable.shape);
        snprintf(variable.name, sizeof variable.name, "%s", name);
        snprintf(variable.flaw, sizeof variable.flaw, "%s", of_type[0] ? of_type : of_shape);
        find_unit(object, &variable);
        file->status = tl_list_append(file->ctx, file->variables, &variable, sizeof variable);
    }
    return H5Oclose(object) >= 0 && file->status == TL_OK ? 0 : -1;
}

static tl_status check_layout(tl_context *ctx, hid_t layout, const char *name) {
    if (H5Pget_external_count(layout) != 0 || H5Pget_layout(layout) == H5D_VIRTUAL)
        return TL_FAIL(ctx, "the numbers of %s lie in other files; save them in one", name);
    for (int i = 0; i < H5Pget_nfilters(layout); i++) {
        char filter_name[32] = "";
        unsigned flags;
        const H5Z_filter_t filter = H5Pget_filter2(layout, (unsigned)i, &flags, &(size_t){0}, NULL,
                                                   sizeof filter_name, filter_name, NULL);
        if (H5Zfilter_avail(filter) <= 0)
            return TL_FAIL(
                ctx,
                "%s is compressed with %s (filter %d), which libhdf5 lacks; have h5py or "
                "pyThermoNDT write it with gzip",
                name, filter == LZF_FILTER ? "LZF" : filter_name, filter);
    }
    return TL_OK;
}

typedef struct {
    hid_t dataset, type;
} open_dataset;

static tl_status read_slab(tl_context *ctx, void *state, const tl_slab *slab, void *bytes) {
    const open_dataset *from = state;
    hsize_t start[TL_MAX_RANK], stride[TL_MAX_RANK], count[TL_MAX_RANK];
    for (size_t axis = 0; axis < TL_MAX_RANK; axis++) {
        start[axis] = slab->start[axis];
        stride[axis] = slab->stride[axis];
        count[axis] = slab->count[axis];
    }
    const hid_t in_file = H5Dget_space(from->dataset);
    const int rank = H5Sget_simple_extent_ndims(in_file);
    const hid_t in_memory = H5Screate_simple(rank, count, NULL);
    const bool done =
        (rank == 0 ||
         H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start, stride, count, NULL) >= 0) &&
        H5Dread(from->dataset, from->type, in_memory, in_file, H5P_DEFAULT, bytes) >= 0;
    H5Sclose(in_memory);
    H5Sclose(in_file);
    return done ? TL_OK : explain_damage(ctx);
}

/* A slab takes whole chunks, since each that it touches is unpacked whole. */
static size_t slab_thickness(hid_t layout, const tl_variable *variable, tl_planes planes) {
    hsize_t chunk[TL_MAX_RANK] = {0};
    size_t slowest = 0;
    while (slowest + 1 < variable->shape.rank && variable->shape.extent[slowest] == 1)
        slowest++;
    H5Pget_chunk(layout, TL_MAX_RANK, chunk);
    return tl_size_round_up(tl_size_blocks(SLAB_BYTES, planes.items * variable->type.size),
                            tl_size_max(chunk[slowest] / planes.step, 1));
}

static tl_status read_planes(tl_context *ctx, void *state, const tl_variable *variable,
                             tl_planes planes, tl_plane_sink sink) {
    const hdf5_file *file = state;
    const hid_t dataset = H5Dopen2(file->file, variable->name, H5P_DEFAULT);
    const hid_t layout = H5Dget_create_plist(dataset);
    if (layout < 0)
        return explain_damage(ctx);
    TL_TRY(check_layout(ctx, layout, variable->name));
    open_dataset from = {dataset, memory_type(dataset)};
    TL_TRY(tl_read_in_slabs(ctx, variable, planes, slab_thickness(layout, variable, planes),
                            read_slab, &from, sink));
    H5Tclose(from.type);
    H5Pclose(layout);
    H5Dclose(dataset);
    return TL_OK;
}

static tl_status open_file(tl_context *ctx, const tl_file *file, tl_list *variables,
                           tl_container *container) {
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    /* Locks fail on many network drives, and where another program has the file open. */
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(access, false, true);
    TL_SCRATCH(ctx, hdf5_file, opened, 1);
    *opened = (hdf5_file){ctx, H5Fopen(file->path, H5F_ACC_RDONLY, access), variables, TL_OK};
    container->source = (tl_array_source){read_planes, opened};
    if (H5Lvisit(opened->file, H5_INDEX_NAME, H5_ITER_NATIVE, visit_link, opened) >= 0)
        return TL_OK;
    return opened->status == TL_OK ? explain_damage(ctx) : opened->status;
}

static bool recognise(const tl_file *file) {
    return memcmp(file->head, "\x89HDF", 4) == 0;
}

static tl_status describe(tl_context *ctx, const tl_file *file, const tl_read_options *options,
                          tl_description *description) {
    return tl_remote_describe(ctx, file, open_file, options, description);
}

static tl_status read_frames(tl_context *ctx, const tl_file *file,
                             const tl_description *description, const tl_selection *selection) {
    (void)file;
    return tl_remote_read(ctx, description, selection, NULL);
}

const tl_format tl_format_hdf5 = {.name = "HDF5",
                                  .recognise = recognise,
                                  .describe = describe,
                                  .read = read_frames,
                                  .one_at_a_time = true};
