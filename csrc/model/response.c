/* Layers are joined by their thermal impedances (Maillet and others, Thermal Quadrupoles, 2000).
 * The transform is inverted on one hyperbola for all ages (Weideman and Trefethen, Mathematics of
 * Computation 76, 2007), so a plate costs one impedance for each node of that contour. */
#include "model/response.h"

#include <math.h>
#include <string.h>

#include "linalg/matrix.h"

/* Heat younger than the first age is taken to act as that age does. */
static const double FIRST_AGE_SHARE = 1.0 / 30, WIDEST_RATIO = 1e7;

/* A lamp is followed in this many steps for each age, which dates the heat of a brief pulse. */
enum { STEPS_PER_AGE = 4 };

tl_ages tl_ages_for(const double *times, size_t frames) {
    const double last = times[frames - 1];
    return (tl_ages){fmax(FIRST_AGE_SHARE * times[0], last / WIDEST_RATIO), last};
}

static double log_step(tl_ages ages) {
    return log(ages.last / ages.first) / (TL_AGES - 1);
}

double tl_age(tl_ages ages, size_t index) {
    return ages.first * exp(log_step(ages) * (double)index);
}

/* Shares a rise between the two ages on either side of the age of its heat. */
static void add_rise(tl_ages ages, double age, double rise, double *weights) {
    const double place = fmin(fmax(log(age / ages.first) / log_step(ages), 0), TL_AGES - 1);
    const size_t below = (size_t)fmin(place, TL_AGES - 2);
    weights[below] += rise * (1 - (place - (double)below));
    weights[below + 1] += rise * (place - (double)below);
}

/* The rise of a half-space at one time, from the heat delivered at each age before it. The mean
 * of 1 / sqrt(age) over a step is taken exactly, since it has no bound at age 0. */
static void add_lamp(const tl_excitation *excitation, tl_ages ages, double time, double *weights) {
    double young = 0, delivered = tl_excitation_energy(excitation, time);
    for (size_t index = 0; index < TL_AGES && young < time; index++) {
        const double from = young,
                     to = index + 1 < TL_AGES ? fmin(tl_age(ages, index), time) : time;
        for (int step = 1; step <= STEPS_PER_AGE; step++) {
            const double old = to - (to - from) * (STEPS_PER_AGE - step) / STEPS_PER_AGE;
            const double earlier = tl_excitation_energy(excitation, time - old);
            const double root = (sqrt(young) + sqrt(old)) / 2;
            add_rise(ages, root * root, (delivered - earlier) / (sqrt(M_PI) * root), weights);
            young = old;
            delivered = earlier;
        }
    }
}

tl_status tl_span_weights(tl_context *ctx, const tl_excitation *excitation, const double *times,
                          const size_t *ends, tl_matrix weights) {
    const tl_ages ages = tl_ages_for(times, ends[weights.rows - 1]);
    memset(weights.data, 0, weights.rows * TL_AGES * sizeof(double));
    for (size_t span = 0, first = 0; span < weights.rows; first = ends[span++]) {
        double *row = tl_row(weights, span);
        for (size_t frame = first; frame < ends[span]; frame++) {
            if (excitation->kind == TL_HEATING_FLASH)
                add_rise(ages, times[frame], 1 / sqrt(M_PI * times[frame]), row);
            else
                add_lamp(excitation, ages, times[frame], row);
            TL_TRY(tl_poll(ctx));
        }
        tl_scale(row, 1 / (double)(ends[span] - first), TL_AGES);
    }
    return TL_OK;
}

tl_status tl_response_start(tl_context *ctx, tl_ages ages, tl_matrix weights,
                            tl_response *response) {
    TL_SCRATCH(ctx, double complex, inversion, TL_AGES *TL_CONTOUR_NODES);
    *response = (tl_response){.ages = ages, .weights = weights, .inversion = inversion};
    /* The hyperbola s = mu (1 + sin(i u - angle)), with the step in u and the mu of their
     * section 4.1. Only its upper half is summed, since the result is real. */
    const double angle = 1, spread = 4 * angle - M_PI, nodes = TL_CONTOUR_NODES - 1;
    const double length =
        acosh(((M_PI - 2 * angle) * ages.last / ages.first + spread) / (spread * sin(angle)));
    const double step = length / nodes, mu = M_PI * spread * nodes / (length * ages.last);
    for (size_t node = 0; node < TL_CONTOUR_NODES; node++) {
        const double complex turn = I * step * (double)node - angle, s = mu * (1 + csin(turn));
        const double complex weight = (node == 0 ? 0.5 : 1) * step / M_PI * mu * ccos(turn);
        response->roots[node] = csqrt(s);
        for (size_t index = 0; index < TL_AGES; index++) {
            const double age = tl_age(ages, index);
            inversion[index * TL_CONTOUR_NODES + node] = weight * cexp(s * age) * sqrt(M_PI * age);
        }
    }
    return TL_OK;
}

/* The heat flux that enters a layer for each degree of its top, given the same for what is behind
 * it. q is the root of the Laplace variable. */
static double complex through_layer(double complex behind, double complex q, double thickness,
                                    double effusivity) {
    const double complex own = effusivity * q, echo = cexp(-2 * q * thickness);
    const double complex reflected = echo * (own - behind), sum = own + behind;
    return own * (sum - reflected) / (sum + reflected);
}

static double complex impedance(const tl_layers *layers, double complex q, bool buried) {
    const double above = buried ? fmin(layers->depth, layers->wall) : 0;
    double complex flux = through_layer(layers->loss, q, layers->wall - above, 1);
    if (buried) {
        const double effusivity = layers->effusivity;
        flux = effusivity > 0 ? through_layer(flux, q, effusivity * layers->resistance, effusivity)
                              : flux / (1 + layers->resistance * flux);
        flux = through_layer(flux, q, above, 1);
    }
    if (layers->coating > 0)
        flux = through_layer(flux, q, layers->coating, layers->coating_effusivity);
    return 1 / (flux + layers->loss);
}

/* rise: [TL_AGES], over that of a half-space. */
static void answer_flash(const tl_response *response, const tl_layers *layers, bool buried,
                         double *rise) {
    double complex impedances[TL_CONTOUR_NODES];
    for (size_t node = 0; node < TL_CONTOUR_NODES; node++)
        impedances[node] = impedance(layers, response->roots[node], buried);
    for (size_t index = 0; index < TL_AGES; index++) {
        const double complex *row = response->inversion + index * TL_CONTOUR_NODES;
        rise[index] = 0;
        for (size_t node = 0; node < TL_CONTOUR_NODES; node++)
            rise[index] += creal(row[node]) * creal(impedances[node]) -
                           cimag(row[node]) * cimag(impedances[node]);
    }
}

void tl_respond(const tl_response *response, tl_layers layers, double *curve) {
    double rise[TL_AGES], sound[TL_AGES];
    answer_flash(response, &layers, layers.resistance > 0, rise);
    if (layers.resistance > 0 && layers.escape > 0) {
        /* The centre of a disc keeps this share of a contrast that spreads as a Gaussian. */
        answer_flash(response, &layers, false, sound);
        for (size_t index = 0; index < TL_AGES; index++) {
            const double kept = -expm1(-layers.escape / tl_age(response->ages, index));
            rise[index] = sound[index] + kept * (rise[index] - sound[index]);
        }
    }
    for (size_t span = 0; span < response->weights.rows; span++)
        curve[span] = tl_dot(tl_row(response->weights, span), rise, TL_AGES);
}
