#include <string.h>
#include <zlib.h>

#include "fuzz.h"

/* Sets the checksum of each chunk, without which no change would get past libpng. */
static void mend_checksums(uint8_t *bytes, size_t size) {
    enum { SIGNATURE_BYTES = 8, FIELD_BYTES = 4, FRAMING_BYTES = 12 };
    for (size_t at = SIGNATURE_BYTES; at + FRAMING_BYTES <= size;) {
        const size_t length = tl_unpack(bytes + at, FIELD_BYTES, true);
        if (length > size - at - FRAMING_BYTES)
            return;
        const uLong checksum = crc32(0, bytes + at + FIELD_BYTES, FIELD_BYTES + length);
        at += FRAMING_BYTES + length;
        for (size_t i = 1; i <= FIELD_BYTES; i++)
            bytes[at - i] = (uint8_t)(checksum >> 8 * (i - 1));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *mended = memcpy(malloc(size + 1), data, size);
    mend_checksums(mended, size);
    fuzz_format(&tl_format_png, tl_read_defaults(), mended, size);
    free(mended);
    return 0;
}
