/* A parallel loop that reports its progress. */
#pragma once

#include "base/parallel.h"

/* As tl_parallel, in rounds with tl_progress between them. */
tl_status tl_parallel_stage(tl_context *ctx, const char *stage, size_t count, tl_task *task,
                            void *job);
