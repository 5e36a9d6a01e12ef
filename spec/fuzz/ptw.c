#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_format(&tl_format_ptw, tl_read_defaults(), data, size);
}
