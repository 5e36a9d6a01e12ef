/* Describing and reading files. Strings that the core uses during a call are kept on the stack, or
 * in a table that only the stack holds, where no callback can drop them. */
#include <float.h>
#include <lauxlib.h>
#include <math.h>

#include "base/size.h"
#include "bind/arguments.h"
#include "bind/call.h"
#include "bind/storage.h"
#include "bind/topic.h"
#include "io/collection.h"

enum { FILES = 1, OPTIONS = 2 };

#define OPEN_FILE_TYPE "tl.OpenFile"

/* A described file that outlives a call, in an arena of its own. */
typedef struct {
    tl_context context;
    tl_read_options options;
    tl_source source;
    bool is_open;
} open_file;

static double optional_number(lua_State *L, const char *key, double fallback) {
    return tl_has_field(L, OPTIONS, key) ? tl_field_number(L, OPTIONS, key, -DBL_MAX, DBL_MAX)
                                         : fallback;
}

static size_t optional_size(lua_State *L, const char *key, size_t fallback) {
    return tl_has_field(L, OPTIONS, key) ? tl_field_size(L, OPTIONS, key, 0, SIZE_MAX) : fallback;
}

/* Leaves the field on the stack. */
static const char *optional_string(lua_State *L, const char *key, const char *fallback) {
    return lua_getfield(L, OPTIONS, key) == LUA_TSTRING ? lua_tostring(L, -1) : fallback;
}

static tl_sample_type check_raw_type(lua_State *L) {
    static const char *const names[] = {"uint8", "uint16", "uint32",  "uint64",  "int8", "int16",
                                        "int32", "int64",  "float32", "float64", NULL};
    static const tl_sample_type types[] = {{TL_UNSIGNED, 1, false}, {TL_UNSIGNED, 2, false},
                                           {TL_UNSIGNED, 4, false}, {TL_UNSIGNED, 8, false},
                                           {TL_SIGNED, 1, false},   {TL_SIGNED, 2, false},
                                           {TL_SIGNED, 4, false},   {TL_SIGNED, 8, false},
                                           {TL_FLOATING, 4, false}, {TL_FLOATING, 8, false}};
    tl_sample_type type = types[tl_field_choice(L, OPTIONS, "raw_type", names)];
    type.big_endian = tl_field_boolean(L, OPTIONS, "raw_big_endian");
    return type;
}

static tl_read_options check_options(lua_State *L) {
    tl_read_options options = tl_read_defaults();
    options.frame_limit = optional_size(L, "frame_limit", SIZE_MAX);
    options.whole_frames = tl_field_boolean(L, OPTIONS, "whole_frames");
    options.plain_array = tl_field_boolean(L, OPTIONS, "plain_array");
    options.separator = optional_string(L, "separator", "")[0];
    options.decimal = optional_string(L, "decimal", "")[0];
    static const char *const numberings[] = {"none", "top", "left", "both", NULL};
    if (tl_has_field(L, OPTIONS, "numbering"))
        options.numbering =
            TL_NUMBERING_NONE + tl_field_choice(L, OPTIONS, "numbering", numberings);
    options.frame_rows = optional_size(L, "frame_rows", 0);
    options.frame_cols = optional_size(L, "frame_cols", 0);
    options.skip_lines = optional_size(L, "skip_lines", 0);
    options.alone = tl_field_boolean(L, OPTIONS, "alone");
    options.variable = optional_string(L, "variable", NULL);
    options.image_wanted = tl_field_boolean(L, OPTIONS, "image_wanted");
    options.frame_axis = optional_size(L, "frame_axis", 0);
    options.series =
        tl_field_boolean(L, OPTIONS, "all_series") ? TL_ALL_SERIES : optional_size(L, "series", 0);
    if (tl_has_field(L, OPTIONS, "swap_bytes"))
        options.swap_bytes = tl_field_boolean(L, OPTIONS, "swap_bytes") ? TL_YES : TL_NO;
    options.counts = tl_field_boolean(L, OPTIONS, "counts");
    options.scene =
        (tl_scene){.emissivity = optional_number(L, "emissivity", NAN),
                   .distance_m = optional_number(L, "distance_m", NAN),
                   .humidity = optional_number(L, "humidity", NAN),
                   .window_transmission = optional_number(L, "window_transmission", NAN),
                   .reflected_c = optional_number(L, "reflected_c", NAN),
                   .air_c = optional_number(L, "air_c", NAN),
                   .window_c = optional_number(L, "window_c", NAN)};
    if (tl_has_field(L, OPTIONS, "raw_rows")) {
        options.raw.rows = tl_field_size(L, OPTIONS, "raw_rows", 1, SIZE_MAX);
        options.raw.cols = tl_field_size(L, OPTIONS, "raw_cols", 1, SIZE_MAX);
        options.raw.header_bytes = optional_size(L, "raw_header_bytes", 0);
        options.raw.frame_header_bytes = optional_size(L, "raw_frame_header_bytes", 0);
        options.raw.type = check_raw_type(L);
    }
    return options;
}

/* The field `open` of a part, unless it is a key of the table `claimed` already. It becomes one. */
static const tl_source *claim_open_file(lua_State *L, int part, int claimed) {
    lua_getfield(L, part, "open");
    const open_file *kept = luaL_testudata(L, -1, OPEN_FILE_TYPE);
    lua_pushvalue(L, -1);
    const bool is_free = lua_rawget(L, claimed) == LUA_TNIL && kept && kept->is_open;
    lua_pop(L, is_free ? 1 : 2);
    if (!is_free)
        return NULL;
    lua_pushboolean(L, true);
    lua_rawset(L, claimed);
    return &kept->source;
}

/* Reads a list of { path, first, count, open }. All but the path are read only if `taken` is not
 * NULL, and *taken then gets the sum of the counts. */
static tl_part *check_parts(lua_State *L, size_t *count, size_t *taken) {
    luaL_checktype(L, FILES, LUA_TTABLE);
    *count = lua_rawlen(L, FILES);
    tl_part *parts = tl_push_storage(L, tl_size_mul(*count, sizeof *parts));
    lua_newtable(L);
    const int paths = lua_gettop(L);
    for (size_t i = 0; i < *count; i++) {
        if (lua_rawgeti(L, FILES, (lua_Integer)i + 1) != LUA_TTABLE ||
            lua_getfield(L, -1, "path") != LUA_TSTRING)
            tl_raise(L, "file %zu must be a table with a path", i + 1);
        parts[i].path = lua_tostring(L, -1);
        lua_rawseti(L, paths, (lua_Integer)i + 1);
        if (taken) {
            parts[i].selection.first = tl_field_size(L, paths + 1, "first", 1, SIZE_MAX) - 1;
            parts[i].selection.count = tl_field_size(L, paths + 1, "count", 1, SIZE_MAX);
            *taken = tl_size_add(*taken, parts[i].selection.count);
            parts[i].open = claim_open_file(L, paths + 1, paths);
        }
        lua_pop(L, 1);
    }
    return parts;
}

static void set_text(lua_State *L, const char *key, const char *text) {
    if (text && text[0]) {
        lua_pushstring(L, text);
        lua_setfield(L, -2, key);
    }
}

static void set_if(lua_State *L, const char *key, double value, bool known) {
    if (known && isfinite(value))
        tl_set_number(L, key, value);
}

static void set_sizes(lua_State *L, const char *key, const size_t *sizes, size_t count) {
    lua_newtable(L);
    for (size_t i = 0; i < count; i++) {
        lua_pushinteger(L, (lua_Integer)sizes[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, key);
}

static void set_numbers(lua_State *L, const char *key, const double *numbers, size_t count) {
    lua_newtable(L);
    for (size_t i = 0; i < count; i++) {
        lua_pushnumber(L, numbers[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, key);
}

static void set_description(lua_State *L, const tl_description *found) {
    tl_set_size(L, "frames", found->frames);
    tl_set_size(L, "rows", found->rows);
    tl_set_size(L, "cols", found->cols);
    set_sizes(L, "shape", found->shape.extent, found->shape.rank);
    if (found->assumed_axes[0] > 0)
        set_sizes(L, "assumed_axes", found->assumed_axes, 3);
    if (found->lamp)
        set_numbers(L, "lamp", found->lamp, found->frames);
    lua_pushboolean(L, found->sequential);
    lua_setfield(L, -2, "sequential");
    set_text(L, "dtype", found->dtype == TL_FLOAT32 ? "float32" : "float64");
    set_text(L, "unit", found->unit);
    set_text(L, "metadata", found->metadata);
    set_text(L, "notes", found->notes);
    set_if(L, "pixel_mm", found->pixel_mm, found->pixel_mm > 0);
    set_if(L, "fps", found->fps, found->fps > 0);
    set_if(L, "saturation", found->saturation, true);
    set_if(L, "start", found->start, true);
}

typedef struct {
    tl_call *call;
    int list; /* stack index */
    const tl_source *source;
    const char *problem;
} description_list;

static int append_description(lua_State *L) {
    const description_list *list = lua_touserdata(L, 1);
    lua_newtable(L);
    if (list->source->format)
        set_text(L, "format", list->source->format->name);
    if (list->problem)
        set_text(L, "problem", list->problem);
    else
        set_description(L, &list->source->description);
    lua_rawseti(L, 2, (lua_Integer)lua_rawlen(L, 2) + 1);
    return 0;
}

static tl_status visit_source(void *listener, const tl_source *source, const char *problem) {
    description_list *list = listener;
    list->source = source;
    list->problem = problem;
    return tl_call_back(list->call, append_description, list, list->list);
}

static int describe_files(lua_State *L) {
    const tl_read_options options = check_options(L);
    size_t count;
    const tl_part *parts = check_parts(L, &count, NULL);
    lua_newtable(L);
    const int list = lua_gettop(L);
    TL_CALL(L, TL_NO_PROGRESS,
            tl_describe_parts(ctx, &options, parts, count, visit_source,
                              &(description_list){.call = &call, .list = list}));
    return 1;
}

static void push_losses(lua_State *L, const tl_losses *losses, size_t count) {
    double packing_error = 0;
    bool rounded = false;
    for (size_t i = 0; i < count; i++) {
        packing_error = fmax(packing_error, losses[i].packing_error);
        rounded |= losses[i].rounded;
    }
    lua_newtable(L);
    tl_set_number(L, "packing_error", packing_error);
    lua_pushboolean(L, rounded);
    lua_setfield(L, -2, "rounded");
}

/* The argument is the type of a new tensor, or a stack to be filled. Leaves that on top. */
static tl_tensor push_target(lua_State *L, int index, tl_shape shape) {
    if (lua_isstring(L, index))
        return tl_push_tensor(L, tl_check_dtype(L, index), shape);
    tl_check_has_shape(L, index, "the frames", shape);
    float *data = tl_check_stack_in_place(L, index, "the frames").data;
    lua_pushvalue(L, index);
    return tl_tensor_dense(data, TL_FLOAT32, shape);
}

/* (files, options, window, target, progress) -> frames, stamps, losses */
static int read_files(lua_State *L) {
    enum { WINDOW = 3, TARGET, PROGRESS };
    lua_settop(L, PROGRESS);
    const tl_read_options options = check_options(L);
    tl_selection common = {.step = tl_field_size(L, WINDOW, "step", 1, SIZE_MAX),
                           .top = tl_field_size(L, WINDOW, "y", 1, SIZE_MAX) - 1,
                           .left = tl_field_size(L, WINDOW, "x", 1, SIZE_MAX) - 1,
                           .rows = tl_field_size(L, WINDOW, "height", 1, SIZE_MAX),
                           .cols = tl_field_size(L, WINDOW, "width", 1, SIZE_MAX),
                           .scale = optional_number(L, "scale", 1),
                           .offset = optional_number(L, "offset", 0)};
    size_t count, frames = 0;
    tl_part *parts = check_parts(L, &count, &frames);
    tl_losses *losses = tl_push_storage(L, tl_size_mul(count, sizeof *losses));
    const tl_tensor target = push_target(L, TARGET, TL_SHAPE(frames, common.rows, common.cols));
    common.data = target.data;
    common.dtype = target.dtype;
    common.stamps = tl_push_vector(L, frames);
    for (size_t frame = 0; frame < frames; frame++)
        common.stamps[frame] = NAN;
    const size_t frame_bytes = common.rows * common.cols * tl_dtype_size(common.dtype);
    for (size_t i = 0; i < count; i++) {
        common.first = parts[i].selection.first;
        common.count = parts[i].selection.count;
        common.losses = losses + i;
        parts[i].selection = common;
        common.data = (char *)common.data + common.count * frame_bytes;
        common.stamps += common.count;
    }
    TL_CALL(L, PROGRESS, tl_read_parts(ctx, &options, parts, count));
    push_losses(L, losses, count);
    return 3;
}

static int close_file(lua_State *L) {
    open_file *kept = luaL_checkudata(L, 1, OPEN_FILE_TYPE);
    kept->is_open = false;
    tl_release(&kept->context, NULL);
    return 0;
}

/* A format that is read in a child process is not kept open, since the child has a limit on time.
 */
static tl_status describe_kept(tl_context *ctx, const char *path, open_file *kept) {
    tl_context *own = &kept->context;
    own->interrupt = ctx->interrupt;
    tl_status status = tl_source_open(own, path, &kept->options, &kept->source);
    if (status == TL_OK && !kept->source.format->one_at_a_time) {
        status = tl_source_describe(own, &kept->options, &kept->source);
        kept->is_open = status == TL_OK;
    }
    return status == TL_FAILED ? TL_FAIL(ctx, "%s: %s", path, own->message) : status;
}

/* (path, options) -> what a part of read_files may have as `open` */
static int keep_open(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    const tl_read_options options = check_options(L);
    open_file *kept = lua_newuserdatauv(L, sizeof *kept, 1);
    *kept = (open_file){.options = options};
    tl_context_init(&kept->context);
    luaL_setmetatable(L, OPEN_FILE_TYPE);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    TL_CALL(L, TL_NO_PROGRESS, describe_kept(ctx, path, kept));
    if (!kept->is_open)
        tl_release(&kept->context, NULL);
    return kept->is_open;
}

TL_TOPIC(L) {
    luaL_newmetatable(L, OPEN_FILE_TYPE);
    lua_pushcfunction(L, close_file);
    lua_setfield(L, -2, "__gc");
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
    lua_pop(L, 1);
    static const luaL_Reg functions[] = {{"describe_files", describe_files},
                                         {"open_file", keep_open},
                                         {"read_files", read_files},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
