/* The course of the heating in time. t is in seconds from its start, and nothing is delivered up to
 * t = 0. A flash delivers an energy of 1 in all; any other lamp has a mean power of 1 while on. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    TL_HEATING_NONE,
    TL_HEATING_FLASH, /* instantaneous; one whose length matters is a pulse */
    TL_HEATING_PULSE,
    TL_HEATING_STEP,
    TL_HEATING_PERIODIC /* its power is 1 - cos(2 pi hz t + phase) */
} tl_heating_kind;

typedef struct {
    tl_heating_kind kind;
    double duration_s; /* of a pulse; also of periodic heating, which goes on for ever if it is 0 */
    double lag_s;      /* the time constant with which the lamp follows its switch; may be 0 */
    double hz, phase;  /* of periodic heating; the phase is in radians */
    bool square;       /* periodic power is 2 where the cosine is negative, and 0 elsewhere */
} tl_excitation;

/* The energy delivered up to t. */
double tl_excitation_energy(const tl_excitation *excitation, double t);

/* The power at t, to which a reflection of the lamp is proportional. 0 for a flash with no lag. */
double tl_excitation_power(const tl_excitation *excitation, double t);

/* The power convolved with exp(-rate t): what a body holds that loses this share of its heat each
 * second. The response of any passive part is a positive sum of these. rate is at least 0. */
double tl_excitation_retained(const tl_excitation *excitation, double rate, double t);

/* The same for many rates, which is quicker. rates, held: [count]. */
void tl_excitation_retained_each(const tl_excitation *excitation, const double *rates, size_t count,
                                 double t, double *held);
