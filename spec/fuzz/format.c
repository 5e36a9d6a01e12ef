/* The target of each format that needs nothing of its own. spec/fuzz/run defines FORMAT. */
#include "fuzz.h"

#ifndef FORMAT
#define FORMAT tl_format_tiff /* for the checkers */
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_format(&FORMAT, tl_read_defaults(), data, size);
}
