/* Starting OpenBLAS so that it neither fights our threads nor hangs.
 *
 * Each thread that is inside OpenBLAS holds one of its buffers. It maps a new one when all are
 * taken, keeps it for good, and if the system refuses the memory, it tries again for ever. */
#pragma once

#include "base/context.h"

/* Call it before OpenBLAS's own constructor, which would otherwise map a buffer for each
 * processor. */
void tl_blas_before_loading(void);

/* Call it after that constructor, and before any product. It fails if a limit on the address space
 * leaves no room for one buffer, and lowers the thread count to what tl_blas_make_room allows. */
tl_status tl_blas_start(tl_context *ctx);

/* How many of so many threads may call OpenBLAS at once. Under a limit on the address space, their
 * buffers are mapped now, while it is known that they fit. */
size_t tl_blas_make_room(size_t threads);
