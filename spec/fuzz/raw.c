/* Bare numbers have no header to parse, so the first bytes stand for the caller's options. */
#include "fuzz.h"

enum { OPTION_BYTES = 5 };

/* Mostly small, and sometimes near the end of the range. */
static size_t extent_from(uint8_t byte) {
    return byte < 192 ? byte % 16 : SIZE_MAX >> (byte - 192);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < OPTION_BYTES)
        return 0;
    tl_read_options options = tl_read_defaults();
    options.raw.rows = extent_from(data[0]);
    options.raw.cols = tl_size_max(extent_from(data[1]), 1);
    options.raw.header_bytes = extent_from(data[2]);
    options.raw.frame_header_bytes = extent_from(data[3]);
    options.raw.type = (tl_sample_type){data[4] % 3, 1 << (data[4] >> 6), data[4] & 16};
    if (!tl_sample_is_known(options.raw.type))
        return 0;
    return fuzz_format(&tl_format_raw, options, data, size);
}
