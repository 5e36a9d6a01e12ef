/* One pool of threads for the whole library.
 *
 * Tasks go to whichever thread is free, and the caller works too and never waits for a thread to
 * arrive, so a busy machine costs little. Results must therefore not depend on who runs a task:
 * scratch is per worker, but partial sums are per task and are added in task order. */
#pragma once

#include "base/context.h"

enum { TL_MAX_THREADS = 256 };

/* Threads that a new context gets: at first, the processors that this process may use. */
size_t tl_thread_count(void);
void tl_set_thread_count(size_t threads);

/* One task of a parallel loop; worker < ctx->threads. It may not allocate scratch or report
 * progress. */
typedef void tl_task(void *job, size_t task, size_t worker);

/* Runs tasks 0 .. count-1. Ctrl-C is checked between tasks, so each should be short. */
tl_status tl_parallel(const tl_context *ctx, size_t count, tl_task *task, void *job);

/* As tl_parallel, but uninterruptible, for updates that must not be left half done. A thread takes
 * neighbouring tasks as long as it can, and the same ones from one loop to the next, so that it
 * finds their data in its own cache. */
void tl_parallel_whole(const tl_context *ctx, size_t count, tl_task *task, void *job);

typedef struct {
    tl_status (*run)(tl_context *ctx, void *job);
    void *job;
} tl_work;

/* For two jobs that cannot be cut into tasks. Does `main` on the calling thread and `aside` on
 * another, or after it if there is only one. `aside` gets a context of its own, which is
 * interrupted if `main` fails. */
tl_status tl_beside(tl_context *ctx, tl_work main, tl_work aside);
