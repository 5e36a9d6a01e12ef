#include "base/stage.h"

#include "base/size.h"

enum { ROUNDS = 50, LEAST_TASKS_PER_THREAD = 16 };

typedef struct {
    tl_task *task;
    void *job;
    size_t first;
} round_of_tasks;

static void run_task(void *data, size_t task, size_t worker) {
    const round_of_tasks *round = data;
    round->task(round->job, round->first + task, worker);
}

tl_status tl_parallel_stage(tl_context *ctx, const char *stage, size_t count, tl_task *task,
                            void *job) {
    const size_t most = tl_size_max(count / ROUNDS, LEAST_TASKS_PER_THREAD * ctx->threads);
    for (round_of_tasks round = {task, job, 0}; round.first < count;) {
        const size_t tasks = tl_size_min(most, count - round.first);
        TL_TRY(tl_parallel(ctx, tasks, run_task, &round));
        round.first += tasks;
        TL_TRY(tl_progress(ctx, stage, round.first, count));
    }
    return TL_OK;
}
