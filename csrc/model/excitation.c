/* Closed forms of the convolution of each kind of heating with exp(-rate t). A lamp's lag is one
 * more such convolution, so partial fractions give everything from the forms without it. */
#include "model/excitation.h"

#include <math.h>

/* From here on an exponential is lost in the rounding of what it is added to. */
static const double DIED_OUT = 40;

static double decay(double exponent) {
    return exponent < DIED_OUT ? exp(-exponent) : 0;
}

static double after_step(double rate, double t) {
    return rate * t >= DIED_OUT ? 1 / rate : rate > 0 ? -expm1(-rate * t) / rate : t;
}

static double after_pulse(double duration, double rate, double t) {
    return t <= duration ? after_step(rate, t)
                         : after_step(rate, duration) * decay(rate * (t - duration));
}

/* A time, with what all rates need to know of a wave's place at it. */
typedef struct {
    double t, lit;                                 /* since the start; for which the wave was on */
    double cos_now, sin_now, cos_start, sin_start; /* of a sine */
    double earlier, into_period; /* of a square wave: since it came on, at the start and now */
} moment;

static double time_lit(const tl_excitation *wave, double t) {
    return wave->duration_s > 0 ? fmin(t, wave->duration_s) : t;
}

static moment moment_at(const tl_excitation *wave, double t) {
    moment at = {.t = t, .lit = time_lit(wave, t)};
    if (wave->kind == TL_HEATING_PERIODIC && wave->square) {
        const double turns = wave->phase / (2 * M_PI) - 0.25;
        at.earlier = (turns - floor(turns)) / wave->hz;
        at.into_period = fmod(at.earlier + at.lit, 1 / wave->hz);
    } else if (wave->kind == TL_HEATING_PERIODIC) {
        const double angle = 2 * M_PI * wave->hz * at.lit + wave->phase;
        at.cos_now = cos(angle);
        at.sin_now = sin(angle);
        at.cos_start = cos(wave->phase);
        at.sin_start = sin(wave->phase);
    }
    return at;
}

static double after_sine(const tl_excitation *wave, double rate, const moment *at) {
    const double omega = 2 * M_PI * wave->hz, now = rate * at->cos_now + omega * at->sin_now;
    const double at_start = rate * at->cos_start + omega * at->sin_start;
    return after_step(rate, at->lit) -
           (now - at_start * decay(rate * at->lit)) / (rate * rate + omega * omega);
}

/* A train of pulses of power 2 that began earlier, less what it had delivered by the start. Its
 * whole periods make a geometric series. */
static double after_square(const tl_excitation *wave, double rate, const moment *at) {
    const double period = 1 / wave->hz, whole = at->earlier + at->lit - at->into_period;
    const double series = after_step(rate, whole) / after_step(rate, period);
    return 2 * (after_pulse(period / 2, rate, at->into_period) +
                after_pulse(period / 2, rate, period + at->into_period) * series -
                after_pulse(period / 2, rate, at->earlier) * decay(rate * at->lit));
}

static double retained_without_lag(const tl_excitation *excitation, double rate, const moment *at) {
    switch (excitation->kind) {
    case TL_HEATING_FLASH: return exp(-rate * at->t);
    case TL_HEATING_PULSE: return after_pulse(excitation->duration_s, rate, at->t);
    case TL_HEATING_STEP: return after_step(rate, at->t);
    case TL_HEATING_PERIODIC: {
        const double held = (excitation->square ? after_square : after_sine)(excitation, rate, at);
        return at->lit < at->t ? held * decay(rate * (at->t - at->lit)) : held;
    }
    default: return 0;
    }
}

void tl_excitation_retained_each(const tl_excitation *excitation, const double *rates, size_t count,
                                 double t, double *held) {
    const moment at = moment_at(excitation, t);
    for (size_t i = 0; i < count; i++)
        held[i] = t > 0 ? retained_without_lag(excitation, rates[i], &at) : 0;
    if (!(t > 0 && excitation->lag_s > 0))
        return;
    const double in_lamp = retained_without_lag(excitation, 1 / excitation->lag_s, &at);
    for (size_t i = 0; i < count; i++) {
        /* The partial fractions have a pole where the two rates are equal, which is stepped round.
         */
        const double apart = 1e-7, other_lag = excitation->lag_s * (1 + 2 * apart);
        if (fabs(rates[i] * excitation->lag_s - 1) < apart)
            held[i] = (held[i] - retained_without_lag(excitation, 1 / other_lag, &at)) /
                      (1 - rates[i] * other_lag);
        else
            held[i] = (held[i] - in_lamp) / (1 - rates[i] * excitation->lag_s);
    }
}

double tl_excitation_retained(const tl_excitation *excitation, double rate, double t) {
    double held;
    tl_excitation_retained_each(excitation, &rate, 1, t, &held);
    return held;
}

double tl_excitation_energy(const tl_excitation *excitation, double t) {
    return tl_excitation_retained(excitation, 0, t);
}

double tl_excitation_power(const tl_excitation *excitation, double t) {
    if (!(t > 0))
        return 0;
    if (excitation->lag_s > 0) {
        const moment at = moment_at(excitation, t);
        return retained_without_lag(excitation, 1 / excitation->lag_s, &at) / excitation->lag_s;
    }
    switch (excitation->kind) {
    case TL_HEATING_PULSE: return t <= excitation->duration_s;
    case TL_HEATING_STEP: return 1;
    case TL_HEATING_PERIODIC: {
        const double cosine = cos(2 * M_PI * excitation->hz * t + excitation->phase);
        return time_lit(excitation, t) < t ? 0 : excitation->square ? 2 * (cosine < 0) : 1 - cosine;
    }
    default: return 0;
    }
}
