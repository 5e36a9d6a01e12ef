/* Numbers as files store them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum { TL_UNSIGNED, TL_SIGNED, TL_FLOATING } tl_sample_kind;

typedef struct {
    tl_sample_kind kind;
    unsigned size; /* bytes */
    bool big_endian;
} tl_sample_type;

/* Integers of 1, 2, 4 or 8 bytes, and floats of 2, 4 or 8. The rest take only such types. */
bool tl_sample_is_known(tl_sample_type type);

/* Whether float32 holds every value of the type. */
static inline bool tl_sample_fits_float32(tl_sample_type type) {
    return type.size <= (type.kind == TL_FLOATING ? 4 : 2);
}

/* `count` samples that lie `stride` bytes apart, at any alignment. */
typedef struct {
    const unsigned char *bytes;
    size_t count, stride;
    tl_sample_type type;
} tl_samples;

void tl_samples_decode(tl_samples samples, double *values);
