#include "io/collection.h"

#include "base/parallel.h"
#include "base/size.h"

/* The files of a batch may all be open at once, and progress is reported between batches. */
enum { FILES_PER_THREAD = 8, MOST_BATCH_FILES = 64 };

/* The state of one file of a batch. Tasks cannot use the caller's arena, so each file has a context
 * of its own. */
typedef struct {
    tl_context context;
    tl_source source;
    tl_status status;
    bool waiting; /* open, and left for the calling thread */
} slot;

typedef struct {
    const tl_read_options *options;
    const tl_part *parts;
    slot *slots;
    tl_source_visitor *visit; /* NULL when reading */
    void *listener;
} batch;

static tl_status read_source(tl_context *ctx, tl_read_options options, tl_source *source,
                             const tl_selection *selection) {
    options.frame_limit =
        tl_size_add(selection->first + 1, tl_size_mul(selection->count - 1, selection->step));
    TL_TRY(tl_source_describe(ctx, &options, source));
    return tl_source_read(ctx, source, selection);
}

static void finish_file(const batch *work, size_t file) {
    slot *own = &work->slots[file];
    if (work->visit) {
        own->status = tl_source_describe(&own->context, work->options, &own->source);
        return;
    }
    own->status =
        read_source(&own->context, *work->options, &own->source, &work->parts[file].selection);
    tl_release(&own->context, NULL);
}

static void start_file(void *job, size_t file, size_t worker) {
    (void)worker;
    const batch *work = job;
    slot *own = &work->slots[file];
    if (work->parts[file].open) {
        own->waiting = false;
        own->status =
            tl_source_read(&own->context, work->parts[file].open, &work->parts[file].selection);
        return;
    }
    own->status =
        tl_source_open(&own->context, work->parts[file].path, work->options, &own->source);
    own->waiting = own->status == TL_OK && own->source.format->one_at_a_time;
    if (own->status == TL_OK && !own->waiting)
        finish_file(work, file);
}

static tl_status run_batch(tl_context *ctx, batch *work, size_t count) {
    TL_TRY(tl_parallel(ctx, count, start_file, work));
    for (size_t file = 0; file < count; file++) {
        slot *own = &work->slots[file];
        if (own->waiting)
            finish_file(work, file);
        TL_TRY(tl_poll(ctx));
        const bool failed = own->status != TL_OK;
        if (work->visit)
            TL_TRY(work->visit(work->listener, &own->source, failed ? own->context.message : NULL));
        else if (failed)
            return TL_FAIL(ctx, "%s: %s", work->parts[file].path, own->context.message);
        tl_release(&own->context, NULL);
    }
    return TL_OK;
}

static tl_status run_batches(tl_context *ctx, batch work, size_t count) {
    const size_t size = tl_size_min(FILES_PER_THREAD * ctx->threads, MOST_BATCH_FILES);
    work.slots = tl_scratch(ctx, size, sizeof(slot));
    if (!work.slots)
        return TL_FAILED;
    for (size_t file = 0; file < size; file++) {
        tl_context *own = &work.slots[file].context;
        tl_context_init(own);
        own->threads = count == 1 ? ctx->threads : 1;
        own->interrupt = ctx->interrupt;
    }
    tl_status status = TL_OK;
    for (size_t done = 0; status == TL_OK && done < count;) {
        const size_t files = tl_size_min(size, count - done);
        status = run_batch(ctx, &work, files);
        work.parts += files;
        done += files;
        if (status == TL_OK)
            status = tl_progress(ctx, "reading", done, count);
    }
    for (size_t file = 0; file < size; file++)
        tl_release(&work.slots[file].context, NULL);
    return status;
}

tl_status tl_describe_parts(tl_context *ctx, const tl_read_options *options, const tl_part *parts,
                            size_t count, tl_source_visitor *visit, void *listener) {
    return run_batches(
        ctx, (batch){.options = options, .parts = parts, .visit = visit, .listener = listener},
        count);
}

tl_status tl_read_parts(tl_context *ctx, const tl_read_options *options, const tl_part *parts,
                        size_t count) {
    if (count != 1 || parts->open)
        return run_batches(ctx, (batch){.options = options, .parts = parts}, count);
    /* A lone file gets the caller's context, and with it the threads and the progress function. */
    tl_source source;
    tl_status status = tl_source_open(ctx, parts->path, options, &source);
    if (status == TL_OK)
        status = read_source(ctx, *options, &source, &parts->selection);
    return tl_name_place(ctx, status, "%s", parts->path);
}
