/* A file of named arrays whose library runs in a child process (io/isolation.h). The child
 * lists the variables, and then sends whatever planes it is asked for. */
#pragma once

#include "io/array/container.h"
#include "io/list.h"

/* Runs in the child, which ends without giving anything back to the library. It appends each
 * tl_variable to the list, and sets the container's source and metadata. */
typedef tl_status tl_library_opener(tl_context *ctx, const tl_file *file, tl_list *variables,
                                    tl_container *container);

/* A format's `describe`. */
tl_status tl_remote_describe(tl_context *ctx, const tl_file *file, tl_library_opener *open,
                             const tl_read_options *options, tl_description *description);

/* Checks the whole file. */
typedef tl_status tl_file_check(tl_context *ctx, const tl_file *file);

/* A format's `read`. `check` may be NULL; it runs while the child works on the first planes. */
tl_status tl_remote_read(tl_context *ctx, const tl_description *description,
                         const tl_selection *selection, tl_file_check *check);
