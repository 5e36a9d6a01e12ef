#include "io/array/gather.h"

#include <string.h>

#include "base/size.h"

/* Where each plane is a column, so many are held that a row of them fills a cache line. */
enum { COLUMNS_HELD = 16 };

typedef struct {
    const tl_selection *selection;
    const tl_cube *cube;
    tl_sample_type type;
    tl_lookup_table table;
    tl_role of_planes;
    size_t count[3];      /* of the selection, for each tl_role */
    size_t stride[3];     /* bytes, for each tl_role */
    size_t taken, stored; /* planes */
    unsigned char *held;  /* [COLUMNS_HELD] planes, if they are columns */
    double *values;       /* [selection->cols], if there is a table */
} gathering;

/* Where a frame lies along its axis of the cube. In Fortran order, several axes are reversed. */
static size_t frame_position(tl_shape axes, size_t frame) {
    if (axes.rank == 0)
        return frame;
    size_t position = 0;
    for (size_t axis = axes.rank; axis-- > 0; frame /= axes.extent[axis])
        position = position * axes.extent[axis] + frame % axes.extent[axis];
    return position;
}

/* Where the selection's frame, row or column `index` lies in the planes that are at hand. */
static size_t offset_of(const gathering *work, tl_role role, size_t index) {
    const tl_selection *selection = work->selection;
    if (role == work->of_planes)
        return (index - work->stored) * work->stride[role];
    if (role == TL_FRAMES)
        return frame_position(work->cube->frame_axes, tl_selected_frame(selection, index)) *
               work->stride[role];
    return (index + (role == TL_ROWS ? selection->top : selection->left)) * work->stride[role];
}

static tl_status store_run(tl_context *ctx, const gathering *work, const size_t at[3],
                           tl_samples run) {
    const tl_selection *selection = work->selection;
    const size_t row = selection->top + at[TL_ROWS], col = selection->left + at[TL_COLS];
    if (!work->table.values) {
        tl_store_samples(selection, at[TL_FRAMES], row, col, run);
        return TL_OK;
    }
    double *values = work->values;
    tl_samples_decode(run, values);
    for (size_t i = 0; i < run.count; i++) {
        if (values[i] < 0 || values[i] >= (double)work->table.count)
            return TL_FAIL(ctx, "the array has the index %.0f, and its look-up table %zu entries",
                           values[i], work->table.count);
        values[i] = work->table.values[(size_t)values[i]];
    }
    tl_store_values(selection, at[TL_FRAMES], row, col, values, run.count);
    return TL_OK;
}

/* Stores the planes that were taken and not yet stored, in the order in which they lie. */
static tl_status store_planes(tl_context *ctx, gathering *work, const unsigned char *planes) {
    size_t first[3] = {0}, end[3], at[3];
    memcpy(end, work->count, sizeof end);
    first[work->of_planes] = work->stored;
    end[work->of_planes] = work->taken;
    const bool frames_are_slower = work->stride[TL_FRAMES] > work->stride[TL_ROWS];
    const tl_role outer = frames_are_slower ? TL_FRAMES : TL_ROWS;
    const tl_role inner = frames_are_slower ? TL_ROWS : TL_FRAMES;
    at[TL_COLS] = first[TL_COLS];
    planes += offset_of(work, TL_COLS, first[TL_COLS]);
    tl_samples run = {NULL, end[TL_COLS] - first[TL_COLS], work->stride[TL_COLS], work->type};
    for (at[outer] = first[outer]; at[outer] < end[outer]; at[outer]++)
        for (at[inner] = first[inner]; at[inner] < end[inner]; at[inner]++) {
            run.bytes =
                planes + offset_of(work, outer, at[outer]) + offset_of(work, inner, at[inner]);
            TL_TRY(store_run(ctx, work, at, run));
        }
    work->stored = work->taken;
    return work->selection->quiet
               ? tl_poll(ctx)
               : tl_progress(ctx, "reading", work->stored, work->count[work->of_planes]);
}

static tl_status take_plane(tl_context *ctx, void *state, const unsigned char *plane) {
    gathering *work = state;
    const size_t waiting = work->taken++ - work->stored;
    if (work->of_planes != TL_COLS)
        return store_planes(ctx, work, plane);
    memcpy(work->held + waiting * work->stride[TL_COLS], plane, work->stride[TL_COLS]);
    const bool full = waiting + 1 == COLUMNS_HELD || work->taken == work->count[TL_COLS];
    return full ? store_planes(ctx, work, work->held) : TL_OK;
}

tl_status tl_gather_frames(tl_context *ctx, tl_array_source source, const tl_variable *variable,
                           const tl_cube *cube, tl_lookup_table table,
                           const tl_selection *selection) {
    const size_t items = cube->extent[1] * cube->extent[2], size = variable->type.size;
    const size_t strides[3] = {items * size, cube->extent[2] * size, size};
    const size_t firsts[3] = {selection->first, selection->top, selection->left};
    gathering work = {.selection = selection,
                      .cube = cube,
                      .type = variable->type,
                      .table = table,
                      .count = {selection->count, selection->rows, selection->cols}};
    for (tl_role role = TL_FRAMES; role <= TL_COLS; role++) {
        work.stride[role] = strides[cube->place[role]];
        work.of_planes = cube->place[role] == 0 ? role : work.of_planes;
    }
    const size_t held = work.of_planes == TL_COLS ? tl_size_min(COLUMNS_HELD, selection->cols) : 0;
    const tl_block *mark = tl_mark(ctx);
    work.held = tl_scratch(ctx, held, strides[0]);
    work.values = tl_scratch(ctx, table.values ? selection->cols : 0, sizeof(double));
    if (!work.held || !work.values)
        return TL_FAILED;
    const tl_planes planes = {.items = items,
                              .first = firsts[work.of_planes],
                              .step = work.of_planes == TL_FRAMES ? selection->step : 1,
                              .count = work.count[work.of_planes]};
    TL_TRY(source.read(ctx, source.state, variable, planes, (tl_plane_sink){take_plane, &work}));
    tl_release(ctx, mark);
    tl_note_packing_error(selection, variable->packing_error);
    return TL_OK;
}
