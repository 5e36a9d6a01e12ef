/* Two different jobs at once, where neither can be cut into tasks. */
#pragma once

#include "base/context.h"

typedef struct {
    tl_status (*run)(tl_context *ctx, void *job);
    void *job;
} tl_work;

/* Does `main` on the calling thread and `aside` on another, or after it if there is only one.
 * `aside` gets a context of its own, which is interrupted if `main` fails. */
tl_status tl_beside(tl_context *ctx, tl_work main, tl_work aside);
