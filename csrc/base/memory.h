/* What the system can give. Linux grants memory that it does not have and kills the process when
 * it is touched, so a large request is compared with what is free before it is made. */
#pragma once

#include <stddef.h>

/* Requests below this are not worth the look. */
#define TL_LARGE_BYTES ((size_t)32 << 20)

/* Bytes to be had without swapping, within the control group's limit. */
size_t tl_memory_available(void);

/* Writes the message for a request that was refused. */
void tl_memory_explain(char *message, size_t message_size, size_t bytes);

/* The aligned start of `bytes` of data in a block that has TL_ALIGNMENT bytes to spare.
 * Asks for huge pages, which make the first touch of a large block several times faster. */
void *tl_memory_adopt(void *block, size_t bytes);
