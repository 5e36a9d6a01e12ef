/* A plain slab that loses heat from both faces, as a sum of decaying modes. */
#pragma once

#include "model/excitation.h"

enum { TL_MAX_SLAB_MODES = 48 };

typedef struct {
    size_t count;
    double rates[TL_MAX_SLAB_MODES], weights[TL_MAX_SLAB_MODES];
    double prompt; /* what the faster modes add up to, for a power of 1 */
} tl_slab_modes;

/* transit_s: the thickness squared over the diffusivity.
 * loss:      the coefficient of heat transfer over the effusivity, in 1 / root seconds; positive.
 * Modes above fastest_rate are taken to follow the lamp at once. */
tl_slab_modes tl_slab_of(double transit_s, double loss, double fastest_rate);

/* The rise of the heated face, for an effusivity of 1. */
double tl_slab_rise(const tl_slab_modes *slab, const tl_excitation *heating, double t);
