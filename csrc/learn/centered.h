/* A table of samples less their mean, to be read along either axis without a copy. */
#pragma once

#include "linalg/product.h"
#include "linalg/scaled.h"

typedef struct {
    tl_scaled by_sample;  /* [samples, features] */
    tl_scaled by_feature; /* [features, samples] */
} tl_centered;

/* values: [samples, features], of any type and strides; mean: [features]. */
static inline tl_centered tl_centered_on(tl_tensor values, const double *mean) {
    return (tl_centered){{.values = values, .col_offset = mean},
                         {.values = tl_transposed(values), .row_offset = mean}};
}
