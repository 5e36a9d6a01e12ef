/* FLIR's radiometric JPEG: a picture for the eye, with one FFF block spread over its APP1 segments.
 */
#pragma once

#include "io/file.h"

/* Joins the block in the arena. A JPEG that has none is refused as a mere picture. */
tl_status tl_flir_block_of_jpeg(tl_context *ctx, const tl_file *jpeg, tl_file *block);
