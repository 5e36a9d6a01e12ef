#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* Mostly the dialect is left to be detected; the length picks what is stated. */
    tl_read_options options = tl_read_defaults();
    options.alone = size % 3 > 0;
    if (size % 4 == 0) {
        options.separator = "\0,;\t "[size / 4 % 5];
        options.decimal = "\0.,"[size / 4 % 3];
        options.numbering = (tl_numbering)(size / 20 % (TL_NUMBERING_BOTH + 1));
        options.frame_rows = size / 4 % 7 > 3 ? size / 28 % 4 : 0;
        options.frame_cols = options.frame_rows ? size / 8 % 4 : 0;
        options.skip_lines = size / 12 % 4 / 2;
        options.frame_limit = size / 4 % 2 ? 1 : SIZE_MAX;
    }
    return fuzz_format(&tl_format_text, options, data, size);
}
