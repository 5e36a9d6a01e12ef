#include "io/array/container.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/size.h"

/* Each list ends with NULL. The names with capitals are pyThermoNDT's. */
static const char *const TIME_NAMES[] = {"DomainValues", "times", "time", "time_s",
                                         "timestamps",   "t",     NULL};
static const char *const LAMP_NAMES[] = {"ExcitationSignal", "lamp", NULL};
static const char *const TABLE_NAMES[] = {"LookUpTable", NULL};

static bool is_one_of(const char *word, const char *const *words) {
    while (*words && strcasecmp(word, *words) != 0)
        words++;
    return *words != NULL;
}

static bool ends_with(const char *text, size_t length, const char *ending) {
    return length >= strlen(ending) &&
           strncmp(text + length - strlen(ending), ending, strlen(ending)) == 0;
}

/* The length of the part of a name that says which recording it belongs to. pyThermoNDT parts one
 * recording into the groups Data and MetaData. */
static size_t scope_length(const tl_variable *variable) {
    const size_t length = (size_t)(tl_variable_leaf(variable) - variable->name);
    if (ends_with(variable->name, length, "MetaData/"))
        return length - strlen("MetaData/");
    return ends_with(variable->name, length, "Data/") ? length - strlen("Data/") : length;
}

/* The vector of one of these names that lies beside the frames; NULL if there is none. */
static const tl_variable *find_beside(const tl_container *container, const char *const *names) {
    const tl_variable *frames = container->chosen.members->variable;
    const size_t scope = scope_length(frames);
    for (; *names; names++)
        for (size_t i = 0; i < container->count; i++) {
            const tl_variable *other = container->variables + i;
            if (other != frames && !other->flaw[0] && tl_long_axes(other->shape) == 1 &&
                tl_shape_count(other->shape) > 0 &&
                strcasecmp(tl_variable_leaf(other), *names) == 0 && scope_length(other) == scope &&
                strncmp(other->name, frames->name, scope) == 0)
                return other;
        }
    return NULL;
}

typedef struct {
    tl_samples samples;
    double *values;
} vector_sink;

static tl_status take_vector(tl_context *ctx, void *state, const unsigned char *plane) {
    vector_sink *sink = state;
    sink->samples.bytes = plane;
    tl_samples_decode(sink->samples, sink->values);
    return tl_poll(ctx);
}

static tl_status read_vector(tl_context *ctx, const tl_file *file, const tl_container *container,
                             const tl_variable *vector, double **values) {
    const size_t count = tl_shape_count(vector->shape);
    TL_TRY(tl_check_expansion(ctx, file, tl_size_mul(count, sizeof(double))));
    TL_SCRATCH(ctx, double, room, count);
    vector_sink sink = {{NULL, count, vector->type.size, vector->type}, *values = room};
    return container->source.read(ctx, container->source.state, vector, (tl_planes){count, 0, 1, 1},
                                  (tl_plane_sink){take_vector, &sink});
}

/* Leaves *values NULL, with a note, unless the vector has a finite value for each frame. */
static tl_status read_for_each_frame(tl_context *ctx, const tl_file *file,
                                     const tl_container *container, const tl_variable *vector,
                                     tl_description *description, double **values) {
    double *found = NULL;
    bool fits = tl_shape_count(vector->shape) == description->frames;
    if (fits)
        TL_TRY(read_vector(ctx, file, container, vector, &found));
    for (size_t i = 0; fits && i < description->frames; i++)
        fits = isfinite(found[i]);
    if (!fits)
        tl_note(description, "%s has not a number for each frame, and was left out", vector->name);
    *values = fits ? found : NULL;
    return TL_OK;
}

/* The seconds in the unit of a vector of times; NAN if that is not known. Without a stated unit,
 * the steps must be such as a camera takes in seconds: frame numbers and milliseconds step further,
 * and days less far. pyThermoNDT's times are always seconds. */
static double unit_of_times(const tl_variable *times, const tl_variable *frames, double step) {
    static const char *const seconds[] = {"s", "sec", "second", "seconds", NULL};
    static const char *const milliseconds[] = {"ms", "millisecond", "milliseconds", NULL};
    if (times->unit[0])
        return is_one_of(times->unit, seconds)        ? 1
               : is_one_of(times->unit, milliseconds) ? 1e-3
                                                      : NAN;
    const bool is_named = strcmp(tl_variable_leaf(frames), "Tdata") == 0 ||
                          strcmp(tl_variable_leaf(times), "time_s") == 0;
    return is_named || (step > 1e-4 && step < 1) ? 1 : NAN;
}

static tl_status take_times(tl_context *ctx, const tl_file *file, tl_container *container,
                            const tl_variable *vector, tl_description *description) {
    enum { DAY_SECONDS = 86400 };
    double *times;
    TL_TRY(read_for_each_frame(ctx, file, container, vector, description, &times));
    if (!times)
        return TL_OK;
    const size_t last = description->frames - 1;
    const double unit = unit_of_times(vector, container->chosen.members->variable,
                                      (times[last] - times[0]) / (double)last);
    if (isnan(unit)) {
        tl_note(description, "%s may not be in seconds, and was left out", vector->name);
        return TL_OK;
    }
    for (size_t i = 0; i <= last; i++)
        times[i] *= unit;
    container->times = times;
    description->start = times[0] > DAY_SECONDS ? times[0] : NAN;
    return TL_OK;
}

static tl_status take_table(tl_context *ctx, const tl_file *file, tl_container *container,
                            const tl_variable *table, tl_description *description) {
    for (size_t i = 0; i < container->chosen.count; i++)
        if (container->chosen.members[i].variable->type.kind == TL_FLOATING) {
            tl_note(description, "the frames are not indices, so %s was left out", table->name);
            return TL_OK;
        }
    double *values;
    TL_TRY(read_vector(ctx, file, container, table, &values));
    container->table = (tl_lookup_table){values, tl_shape_count(table->shape)};
    snprintf(description->unit, sizeof description->unit, "%s", table->unit[0] ? table->unit : "K");
    return TL_OK;
}

static tl_status take_companions(tl_context *ctx, const tl_file *file, tl_container *container,
                                 const tl_variable *times, tl_description *description) {
    const tl_variable *lamp = find_beside(container, LAMP_NAMES);
    const tl_variable *table = find_beside(container, TABLE_NAMES);
    double *signal = NULL;
    if (times)
        TL_TRY(take_times(ctx, file, container, times, description));
    if (lamp)
        TL_TRY(read_for_each_frame(ctx, file, container, lamp, description, &signal));
    description->lamp = signal;
    return table ? take_table(ctx, file, container, table, description) : TL_OK;
}

/* Each matrix of a series is one frame. */
static tl_status describe_series(tl_context *ctx, tl_container *container,
                                 const tl_read_options *options, tl_description *description) {
    const tl_candidate chosen = container->chosen;
    if (options->frame_axis > 0)
        return TL_FAIL(ctx, "frame_axis does not apply to %s, each of which is a frame",
                       chosen.members->series);
    const tl_read_options as_recording = tl_read_defaults();
    TL_TRY(tl_describe_cube(ctx, chosen.members->variable, 0, &as_recording, description,
                            &container->cube));
    if (description->frames > 1)
        return TL_FAIL(ctx, "expected %s to be [rows, cols], got %s", chosen.members->series,
                       tl_shape_text(chosen.members->variable->shape).text);
    description->frames = chosen.count;
    for (size_t i = 0; i < chosen.count; i++)
        if (!tl_sample_fits_float32(chosen.members[i].variable->type))
            description->dtype = TL_FLOAT64;
    return TL_OK;
}

tl_status tl_container_describe(tl_context *ctx, const tl_file *file, tl_container *container,
                                const tl_read_options *options, tl_description *description) {
    TL_TRY(tl_choose_variable(ctx, container->variables, container->count, options, description,
                              &container->chosen));
    const tl_variable *first = container->chosen.members->variable;
    if (container->metadata && container->metadata[0] && strcmp(first->name, "frames") == 0)
        description->metadata = container->metadata;
    const bool alone = options->plain_array || description->metadata;
    const tl_variable *times = alone ? NULL : find_beside(container, TIME_NAMES);
    if (container->chosen.count > 1)
        TL_TRY(describe_series(ctx, container, options, description));
    else
        TL_TRY(tl_describe_cube(ctx, first, times ? tl_shape_count(times->shape) : 0, options,
                                description, &container->cube));
    TL_TRY(tl_check_expansion(ctx, file,
                              tl_size_mul(container->chosen.count, tl_shape_count(first->shape))));
    snprintf(description->unit, sizeof description->unit, "%s", first->unit);
    return alone ? TL_OK : take_companions(ctx, file, container, times, description);
}

tl_status tl_container_read(tl_context *ctx, const tl_container *container,
                            const tl_selection *selection) {
    const tl_candidate chosen = container->chosen;
    for (size_t index = 0; container->times && index < selection->count; index++)
        selection->stamps[index] = container->times[tl_selected_frame(selection, index)];
    if (chosen.count == 1)
        return tl_gather_frames(ctx, container->source, chosen.members->variable, &container->cube,
                                container->table, selection);
    for (size_t index = 0; index < selection->count; index++) {
        tl_selection frame = tl_selection_frame(selection, index);
        const tl_variable *matrix = chosen.members[frame.first].variable;
        frame.first = 0;
        TL_TRY(tl_gather_frames(ctx, container->source, matrix, &container->cube, container->table,
                                &frame));
        TL_TRY(tl_read_progress(ctx, selection, index + 1));
    }
    return TL_OK;
}
