/* Mode n has the rate b^2 / transit, where b = n pi + 2 atan(Bi / b) and Bi is the Biot number. Its
 * weight at the face is 2 b^2 / (b^2 + Bi^2 + 2 Bi). A thick slab needs thousands of modes, so the
 * sum is taken over orders n that begin as the whole numbers and then draw apart exponentially.
 * That is the trapezoid rule after a smooth change of variable, and is good to a part in a
 * thousand. */
#include "prepare/slab.h"

#include <math.h>

enum { NEWTON_STEPS = 5 };
static const double STRETCH = 0.005, STEPS_PER_E_FOLD = 2;

static double wavenumber(double order, double biot) {
    double b = sqrt(pow(M_PI * order, 2) + 2 * biot);
    for (int step = 0; step < NEWTON_STEPS; step++)
        b -= (b - M_PI * order - 2 * atan2(biot, b)) / (1 + 2 * biot / (b * b + biot * biot));
    return b;
}

tl_slab_modes tl_slab_of(double transit_s, double loss, double fastest_rate) {
    const double biot = loss * sqrt(transit_s);
    tl_slab_modes slab = {0};
    for (int k = 0; k < TL_MAX_SLAB_MODES; k++) {
        const double x = k / STEPS_PER_E_FOLD, order = k + STRETCH * (sinh(x) - x);
        const double spacing = 1 + STRETCH * (cosh(x) - 1) / STEPS_PER_E_FOLD;
        const double squared = pow(wavenumber(order, biot), 2), rate = squared / transit_s;
        const double weight =
            spacing * 2 * squared / (squared + biot * (biot + 2)) / sqrt(transit_s);
        if (rate > fastest_rate) {
            slab.prompt += weight / rate;
        } else {
            slab.rates[slab.count] = rate;
            slab.weights[slab.count++] = weight;
        }
    }
    return slab;
}

double tl_slab_rise(const tl_slab_modes *slab, const tl_excitation *heating, double t) {
    double held[TL_MAX_SLAB_MODES], rise = slab->prompt * tl_excitation_power(heating, t);
    tl_excitation_retained_each(heating, slab->rates, slab->count, t, held);
    for (size_t mode = 0; mode < slab->count; mode++)
        rise += slab->weights[mode] * held[mode];
    return rise;
}
