/* NPY version 1, in C order. */
#include <stdio.h>
#include <string.h>

#include "base/size.h"
#include "io/file.h"
#include "io/writers.h"

enum { PREAMBLE_BYTES = 10, HEADER_ALIGNMENT = 64 };

tl_status tl_write_npy(tl_context *ctx, const char *path, const tl_tensor *t) {
    const tl_shape_name list = tl_shape_text(t->shape);
    char header[sizeof list + 3 * HEADER_ALIGNMENT] = "\x93NUMPY\1";
    const size_t used =
        PREAMBLE_BYTES +
        (size_t)snprintf(header + PREAMBLE_BYTES, sizeof header - PREAMBLE_BYTES,
                         "{'descr': '%cf%zu', 'fortran_order': False, 'shape': (%.*s,)}",
                         TL_HOST_IS_BIG_ENDIAN ? '>' : '<', tl_dtype_size(t->dtype),
                         (int)strlen(list.text) - 2, list.text + 1);
    const size_t size = tl_size_round_up(used + 1, HEADER_ALIGNMENT);
    memset(header + used, ' ', size - used);
    header[size - 1] = '\n';
    header[8] = (char)((size - PREAMBLE_BYTES) % 256);
    header[9] = (char)((size - PREAMBLE_BYTES) / 256);
    int descriptor;
    TL_TRY(tl_file_create(ctx, path, &descriptor));
    TL_TRY(tl_file_write(ctx, descriptor, header, size));
    return tl_file_write(ctx, descriptor, t->data,
                         tl_shape_count(t->shape) * tl_dtype_size(t->dtype));
}
