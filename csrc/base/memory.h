/* Checks of free memory. Linux overcommits: it grants memory that it does not have, and kills the
 * process when that is touched. So a large request is first compared with what is free. */
#pragma once

#include <stddef.h>

/* Smaller requests are not checked, since the check reads several system files. */
#define TL_LARGE_BYTES ((size_t)32 << 20)

/* The bytes that can still be mapped under `ulimit -v` and `ulimit -d`; SIZE_MAX if neither is set.
 */
size_t tl_address_space_left(void);

/* The bytes that can be allocated without swapping, within those limits and the control group's. */
size_t tl_memory_available(void);

/* Writes the message for a request that was refused. */
void tl_memory_explain(char *message, size_t message_size, size_t bytes);

/* The aligned start of `bytes` of data in a block that has TL_ALIGNMENT bytes to spare.
 * Asks for huge pages, which make the first touch of a large block several times faster. */
void *tl_memory_adopt(void *block, size_t bytes);
