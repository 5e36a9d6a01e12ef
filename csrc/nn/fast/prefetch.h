/* Memory that a convolution will need soon. Its kernels prefetch a little of it with each tile, so
 * that it arrives while they compute. */
#pragma once

#include <stddef.h>

typedef struct {
    const float *start, *end;
} tl_span;

typedef struct {
    tl_span *next, *end;
} tl_prefetch_queue;

/* Takes `floats` floats off the queue, or gives `idle` if that is empty. */
static inline const float *tl_dequeue(tl_prefetch_queue *queue, size_t floats, const float *idle) {
    if (queue->next == queue->end)
        return idle;
    const float *start = queue->next->start;
    if ((size_t)(queue->next->end - start) <= floats)
        queue->next++;
    else
        queue->next->start += floats;
    return start;
}
