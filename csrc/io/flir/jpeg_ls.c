#include "io/flir/jpeg_ls.h"

#include <charls/charls.h>

/* NULL, or the cause of failure. */
static const char *decode(charls_jpegls_decoder *decoder, const void *bytes, size_t size,
                          size_t rows, size_t cols, uint16_t *counts, int32_t *near) {
    charls_frame_info frame;
    charls_jpegls_errc error = charls_jpegls_decoder_set_source_buffer(decoder, bytes, size);
    error = error ? error : charls_jpegls_decoder_read_header(decoder);
    error = error ? error : charls_jpegls_decoder_get_frame_info(decoder, &frame);
    error = error ? error : charls_jpegls_decoder_get_near_lossless(decoder, 0, near);
    if (error)
        return charls_get_error_message(error);
    if (frame.height != rows || frame.width != cols || frame.component_count != 1 ||
        frame.bits_per_sample <= 8)
        return "its size or depth is not that of the frame";
    error =
        charls_jpegls_decoder_decode_to_buffer(decoder, counts, rows * cols * sizeof *counts, 0);
    return error ? charls_get_error_message(error) : NULL;
}

tl_status tl_jpeg_ls_decode(tl_context *ctx, const void *bytes, size_t size, size_t rows,
                            size_t cols, uint16_t *counts, int32_t *near) {
    charls_jpegls_decoder *decoder = charls_jpegls_decoder_create();
    if (!decoder)
        return TL_FAIL(ctx, "not enough memory");
    const char *cause = decode(decoder, bytes, size, rows, cols, counts, near);
    charls_jpegls_decoder_destroy(decoder);
    return cause ? TL_FAIL(ctx, "the JPEG-LS data is damaged (%s)", cause) : TL_OK;
}
