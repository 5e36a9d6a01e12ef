/* The error that LERC was allowed. libtiff unpacks LERC and does not tell, so it is read from the
 * header of a strip or tile. */
#pragma once

#include "io/tiff/tiff.h"

/* `error` gets the most that the packing changed a value of this strip or tile of the current page.
 * `integers` says that the values are whole numbers. */
tl_status tl_tiff_lerc_error(tl_context *ctx, TIFF *handle, uint32_t tile, bool integers,
                             double *error);
