#include "detect/scores.h"

#include "base/parallel.h"
#include "base/size.h"

enum { TASK_PIXELS = 16 * TL_SCORED_PIXELS };

typedef struct {
    const tl_weighing *weighing;
    tl_scores scores;
} score_job;

static void score_pixels(void *argument, size_t task, size_t worker) {
    (void)worker;
    const score_job *job = argument;
    const size_t end =
        tl_size_min((task + 1) * TASK_PIXELS, tl_stack_pixels(job->weighing->residual));
    for (size_t first = task * TASK_PIXELS; first < end; first += TL_SCORED_PIXELS)
        TL_SIMD_SELECT(tl_score_table)
            ->score(job->weighing, job->scores, first, tl_size_min(TL_SCORED_PIXELS, end - first));
}

tl_status tl_score_residual(tl_context *ctx, const tl_weighing *weighing, tl_scores scores) {
    return tl_parallel(ctx, tl_size_blocks(tl_stack_pixels(weighing->residual), TASK_PIXELS),
                       score_pixels, &(score_job){weighing, scores});
}
