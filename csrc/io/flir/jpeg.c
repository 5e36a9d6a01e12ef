#include "io/flir/jpeg.h"

#include <string.h>

#include "base/size.h"
#include "io/flir/records.h"

/* A segment starts with 0xFF, its marker and a length that counts itself. FLIR's go on with
 * "FLIR\0", a version, the number of this piece from 0, and that of the last piece. */
enum { MARKER = 1, LENGTH = 2, NAME = 4, PIECE = 10, LAST_PIECE = 11, HEAD_BYTES = 12 };
enum { APP1 = 0xE1, START_OF_SCAN = 0xDA, END_OF_IMAGE = 0xD9, FILL = 0xFF, MOST_PIECES = 256 };

/* pieces: [MOST_PIECES]. `count` gets the number that there should be. */
static tl_status find_pieces(tl_context *ctx, const tl_file *jpeg, tl_flir_record *pieces,
                             size_t *count) {
    unsigned char head[HEAD_BYTES];
    for (size_t at = 2; at + HEAD_BYTES <= jpeg->size;) {
        TL_TRY(tl_file_read(ctx, jpeg, at, sizeof head, head));
        if (head[0] != FILL || head[MARKER] == START_OF_SCAN || head[MARKER] == END_OF_IMAGE)
            break;
        const size_t size = head[MARKER] == FILL ? 1 : LENGTH + tl_unpack(head + LENGTH, 2, true);
        if (head[MARKER] == APP1 && size > HEAD_BYTES && memcmp(head + NAME, "FLIR", 5) == 0) {
            pieces[head[PIECE]] = (tl_flir_record){at + HEAD_BYTES, size - HEAD_BYTES};
            *count = tl_size_max(*count, tl_size_max(head[PIECE], head[LAST_PIECE]) + 1);
        }
        at += size;
    }
    return TL_OK;
}

tl_status tl_flir_block_of_jpeg(tl_context *ctx, const tl_file *jpeg, tl_file *block) {
    tl_flir_record pieces[MOST_PIECES] = {0};
    size_t count = 0, size = 0;
    TL_TRY(find_pieces(ctx, jpeg, pieces, &count));
    if (count == 0)
        return TL_FAIL(ctx, "not read: this is a JPEG picture, whose pixels are colours and not "
                            "measurements; export the temperatures from the camera's software as "
                            "TIFF, CSV or MAT");
    for (size_t i = 0; i < count; size += pieces[i++].size)
        if (pieces[i].size == 0)
            return TL_FAIL(ctx,
                           "the JPEG is damaged or cut short: it lacks piece %zu of the %zu "
                           "that hold its temperatures",
                           i + 1, count);
    TL_SCRATCH(ctx, unsigned char, bytes, size);
    for (size_t i = 0, done = 0; i < count; done += pieces[i++].size)
        TL_TRY(tl_file_read(ctx, jpeg, pieces[i].start, pieces[i].size, bytes + done));
    *block = tl_file_of_bytes(bytes, size);
    return TL_OK;
}
