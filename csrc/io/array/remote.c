#include "io/array/remote.h"

#include "base/memory.h"
#include "base/size.h"
#include "io/isolation.h"

/* What the child may use, far above what a sound file needs. */
enum { LEAST_SECONDS = 2, BYTES_PER_SECOND = 50 << 10 };
enum { LEAST_MEMORY = 512 << 20, MEMORY_PER_BYTE = 10000 };

typedef struct {
    size_t variables, metadata_bytes;
} contents;

typedef struct {
    size_t variable;
    tl_planes planes;
    void *output; /* memory that the parent is about to fill */
    size_t output_bytes;
} request;

typedef struct {
    const tl_file *file;
    tl_library_opener *open;
    const tl_channel *channel;
    tl_container container;
    request next;
    tl_file_check *check; /* until it has run */
} remote;

/* The child's half. */

typedef struct {
    const tl_channel *channel;
    size_t plane_bytes;
} sender;

static tl_status send_plane(tl_context *ctx, void *state, const unsigned char *plane) {
    const sender *to = state;
    return tl_channel_send(ctx, to->channel, plane, to->plane_bytes);
}

static tl_status serve(tl_context *ctx, const tl_channel *channel, const void *job) {
    const remote *parent = job;
    tl_list variables = {0};
    tl_container file = {.metadata = ""};
    TL_TRY(parent->open(ctx, parent->file, &variables, &file));
    const contents sizes = {variables.count, strlen(file.metadata)};
    TL_TRY(tl_channel_send(ctx, channel, &sizes, sizeof sizes));
    TL_TRY(tl_channel_send(ctx, channel, variables.items, variables.count * sizeof(tl_variable)));
    TL_TRY(tl_channel_send(ctx, channel, file.metadata, sizes.metadata_bytes));
    for (;;) {
        request asked;
        TL_TRY(tl_channel_receive(ctx, channel, &asked, sizeof asked));
        tl_isolated_forget(asked.output, asked.output_bytes);
        const tl_variable *variable = (tl_variable *)variables.items + asked.variable;
        sender to = {channel, asked.planes.items * variable->type.size};
        const tl_block *mark = tl_mark(ctx);
        TL_TRY(file.source.read(ctx, file.source.state, variable, asked.planes,
                                (tl_plane_sink){send_plane, &to}));
        tl_release(ctx, mark);
    }
}

/* The parent's half. */

static tl_status receive_planes(tl_context *ctx, void *state, const tl_variable *variable,
                                tl_planes planes, tl_plane_sink sink) {
    remote *child = state;
    const size_t plane_bytes = tl_size_mul(planes.items, variable->type.size);
    TL_SCRATCH(ctx, unsigned char, plane, plane_bytes);
    child->next.variable = variable->place;
    child->next.planes = planes;
    TL_TRY(tl_channel_send(ctx, child->channel, &child->next, sizeof child->next));
    child->next.output_bytes = 0;
    if (child->check)
        TL_TRY(child->check(ctx, child->file));
    child->check = NULL;
    for (size_t i = 0; i < planes.count; i++) {
        TL_TRY(tl_channel_receive(ctx, child->channel, plane, plane_bytes));
        TL_TRY(sink.take(ctx, sink.state, plane));
    }
    return TL_OK;
}

/* A child that has misread a file may send anything. */
static bool make_safe(tl_variable *variable) {
    variable->name[sizeof variable->name - 1] = '\0';
    variable->flaw[sizeof variable->flaw - 1] = '\0';
    variable->unit[sizeof variable->unit - 1] = '\0';
    const size_t rank = variable->shape.rank, least_rank = variable->from_matlab ? 2 : 1;
    return rank <= TL_MAX_RANK &&
           (variable->flaw[0] || (rank >= least_rank && tl_sample_is_known(variable->type)));
}

static tl_status receive_contents(tl_context *ctx, remote *child) {
    contents sizes;
    TL_TRY(tl_channel_receive(ctx, child->channel, &sizes, sizeof sizes));
    TL_SCRATCH(ctx, tl_variable, variables, sizes.variables);
    TL_SCRATCH(ctx, char, metadata, tl_size_add(sizes.metadata_bytes, 1));
    TL_TRY(tl_channel_receive(ctx, child->channel, variables, sizes.variables * sizeof *variables));
    TL_TRY(tl_channel_receive(ctx, child->channel, metadata, sizes.metadata_bytes));
    metadata[sizes.metadata_bytes] = '\0';
    for (size_t i = 0; i < sizes.variables; i++)
        if (!make_safe(variables + i))
            return TL_FAIL(ctx, "the file is damaged");
    child->container = (tl_container){.variables = variables,
                                      .count = sizes.variables,
                                      .source = {receive_planes, child},
                                      .metadata = metadata};
    return TL_OK;
}

tl_status tl_remote_describe(tl_context *ctx, const tl_file *file, tl_library_opener *open,
                             const tl_read_options *options, tl_description *description) {
    TL_SCRATCH(ctx, remote, child, 1);
    *child = (remote){.file = file, .open = open};
    description->state = child;
    const size_t memory = tl_size_add(LEAST_MEMORY, tl_size_mul(file->size, MEMORY_PER_BYTE));
    TL_TRY(tl_isolate(ctx, serve, child, LEAST_SECONDS + file->size / BYTES_PER_SECOND,
                      tl_size_min(memory, tl_memory_available()), &child->channel));
    TL_TRY(receive_contents(ctx, child));
    return tl_container_describe(ctx, file, &child->container, options, description);
}

tl_status tl_remote_read(tl_context *ctx, const tl_description *description,
                         const tl_selection *selection, tl_file_check *check) {
    remote *child = description->state;
    child->check = check;
    child->next.output = selection->data;
    child->next.output_bytes =
        selection->count * selection->rows * selection->cols * tl_dtype_size(selection->dtype);
    return tl_container_read(ctx, &child->container, selection);
}
