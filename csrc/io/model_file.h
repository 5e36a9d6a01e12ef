/* The file of a trained SNGAN; docs/methods/sngan.md gives the layout. */
#pragma once

#include <stdint.h>

#include "base/context.h"

typedef struct {
    char recipe[16]; /* padded with NULs */
    uint64_t rows, cols, width, seed, steps;
    double pixel_weight;
    uint64_t count; /* of the float32 numbers in the state */
} tl_model_header;

tl_status tl_model_write(tl_context *ctx, const char *path, const tl_model_header *header,
                         const float *state);

/* Checks that the file is as long as the header says, so that the state can safely be allocated. */
tl_status tl_model_read_header(tl_context *ctx, const char *path, tl_model_header *header);

/* Checks the checksum, which covers the header as it was given too. */
tl_status tl_model_read_state(tl_context *ctx, const char *path, const tl_model_header *header,
                              float *state);
