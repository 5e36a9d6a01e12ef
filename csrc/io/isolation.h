/* Running a library in a child process. matio and HDF5 crash, loop or print on some damaged files,
 * and cannot be interrupted; in a child, each of these ends as an error. */
#pragma once

#include "base/context.h"

/* One end of the connection between the two processes. */
typedef struct {
    int socket;
    int child; /* its process id; 0 in the child itself */
} tl_channel;

/* Runs in the child, on a copy of the parent's memory and with a context of its own. If it fails,
 * the parent's next tl_channel_receive fails with the same message. */
typedef tl_status tl_isolated_task(tl_context *ctx, const tl_channel *channel, const void *job);

/* The child may use so much processor time and further memory. The arena ends it. */
tl_status tl_isolate(tl_context *ctx, tl_isolated_task *task, const void *job, size_t seconds,
                     size_t bytes, const tl_channel **channel);

/* Each send is met by one receive of the same size. */
tl_status tl_channel_send(tl_context *ctx, const tl_channel *channel, const void *data,
                          size_t size);
tl_status tl_channel_receive(tl_context *ctx, const tl_channel *channel, void *data, size_t size);

/* For the child: gives up its share of memory that the parent is about to fill, which the system
 * would otherwise have to hold twice. */
void tl_isolated_forget(void *data, size_t size);
