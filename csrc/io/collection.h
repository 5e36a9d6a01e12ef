/* Describes or reads many files in parallel. */
#pragma once

#include "io/formats.h"

/* A file, and what to take from it. Only the path matters for describing. */
typedef struct {
    const char *path;
    tl_selection selection;
    const tl_source *open; /* the file, if it is described already; no two parts share one */
} tl_part;

/* Runs on the calling thread, in the order of the files. `problem` is NULL if all went well. */
typedef tl_status tl_source_visitor(void *listener, const tl_source *source, const char *problem);

/* Describes each file. One that cannot be described does not fail the call: the visitor gets its
 * error. */
tl_status tl_describe_parts(tl_context *ctx, const tl_read_options *options, const tl_part *parts,
                            size_t count, tl_source_visitor *visit, void *listener);

/* Fills each selection straight from its file. The message of a failure starts with the path. */
tl_status tl_read_parts(tl_context *ctx, const tl_read_options *options, const tl_part *parts,
                        size_t count);
