/* A recording in a file of named arrays: its frames, and the vectors beside them that hold their
 * times, the lamp's signal and a look-up table. */
#pragma once

#include "io/array/choice.h"
#include "io/array/gather.h"

typedef struct {
    /* The format fills in these. */
    const tl_variable *variables;
    size_t count;
    tl_array_source source;
    const char *metadata; /* what seq:save put beside the variable "frames"; may be NULL */

    tl_candidate chosen;
    tl_cube cube; /* of each of the chosen */
    tl_lookup_table table;
    const double *times; /* [frames] seconds; may be NULL */
} tl_container;

tl_status tl_container_describe(tl_context *ctx, const tl_file *file, tl_container *container,
                                const tl_read_options *options, tl_description *description);

tl_status tl_container_read(tl_context *ctx, const tl_container *container,
                            const tl_selection *selection);
