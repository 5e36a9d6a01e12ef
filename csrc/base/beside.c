#include "base/beside.h"

#include <pthread.h>
#include <time.h>

#include "base/parallel.h"

enum { POLL_NANOSECONDS = 1000000 };

typedef struct {
    tl_work work;
    tl_context context;
    atomic_bool stop, done;
    tl_status status;
} side_job;

static void *run_aside(void *argument) {
    side_job *side = argument;
    side->status = side->work.run(&side->context, side->work.job);
    tl_release(&side->context, NULL);
    side->done = true;
    return NULL;
}

tl_status tl_beside(tl_context *ctx, tl_work main, tl_work aside) {
    side_job side = {.work = aside};
    tl_context_init(&side.context);
    side.context.threads = 1;
    side.context.interrupt = &side.stop;
    pthread_t thread;
    if (ctx->threads < 2 || !tl_start_thread(&thread, run_aside, &side)) {
        TL_TRY(main.run(ctx, main.job));
        return aside.run(ctx, aside.job);
    }
    tl_status status = main.run(ctx, main.job);
    while (status == TL_OK && !side.done) {
        nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
        status = tl_poll(ctx);
    }
    side.stop = true;
    pthread_join(thread, NULL);
    TL_TRY(status);
    return side.status == TL_OK ? TL_OK : TL_FAIL(ctx, "%s", side.context.message);
}
