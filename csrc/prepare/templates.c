/* A passive part's impulse response is a positive sum of decaying exponentials, or modes. That of a
 * half-space, 1 / sqrt(t), has modes at rates that double, each weighted by the root of its rate.
 * Every part begins as a half-space, so the fast modes keep those weights and make the main
 * response, which dates the heating. The slow ones are free, and take up thickness and losses.
 * Positive weights tell one kind of heating from another; signed ones can also stand for a mode
 * whose rate lies between two of these.
 *
 * The first frames after a flash are better described by the method of images: an interface at
 * depth L adds an echo exp(-L^2 / (a t)) / sqrt(t), of either sign. That covers a coat of paint. */
#include "prepare/templates.h"

#include <math.h>

/* The fast modes have rates from 1/2 to 256 for each interval between frames. */
enum { FAST_MODES = 10, ECHOES = 8 };
static const double SLOWEST_FAST_RATE = 0.5, SLOWEST_RATE_PER_SPAN = 0.1;

/* The spread of the earliest shape's weight. It doubles from each shape to the next. */
static const double FIRST_SPREAD = 0.125;

static size_t count_slow_modes(const tl_template *model) {
    const double intervals = model->span_s / model->interval_s;
    const double octaves = log2(SLOWEST_FAST_RATE / SLOWEST_RATE_PER_SPAN * intervals);
    return (size_t)fmin(fmax(ceil(octaves), 1), TL_MAX_SHAPES);
}

void tl_template_update(tl_template *model) {
    const double fastest_rate = ldexp(SLOWEST_FAST_RATE / model->interval_s, FAST_MODES - 1);
    if (model->kind == TL_TEMPLATE_SLAB)
        model->slab = tl_slab_of(exp(model->log_transit), model->loss, fastest_rate);
}

tl_template_layout tl_template_layout_of(const tl_template *model) {
    const size_t line = 2 + model->jump_count;
    switch (model->kind) {
    case TL_TEMPLATE_LINE: return (tl_template_layout){line, 0, line, line};
    case TL_TEMPLATE_CUBIC: return (tl_template_layout){line + 2, 0, line + 2, line + 2};
    case TL_TEMPLATE_SETTLING: return (tl_template_layout){line + 1, 0, line + 1, line + 1};
    case TL_TEMPLATE_LAMP: return (tl_template_layout){line, 0, line, line + 1};
    case TL_TEMPLATE_SLAB: return (tl_template_layout){line, 0, line, line + 2};
    case TL_TEMPLATE_ECHOES:
        return (tl_template_layout){line, ECHOES, line + 1 + ECHOES, line + 1 + ECHOES};
    default: {
        const size_t slow = count_slow_modes(model);
        const size_t signed_count = model->kind == TL_TEMPLATE_SIGNED ? line + slow + 2 : line;
        return (tl_template_layout){line, slow, signed_count, line + slow + 3};
    }
    }
}

/* The fast modes together, each slow one, the heat that stays, and the lamp's reflection. */
static void part_values(const tl_template *model, const tl_excitation *heating, double t,
                        double *values) {
    const int slow = (int)count_slow_modes(model);
    double rates[TL_MAX_SHAPES + FAST_MODES], held[TL_MAX_SHAPES + FAST_MODES];
    rates[0] = ldexp(SLOWEST_FAST_RATE / model->interval_s, -slow);
    for (int mode = 1; mode < slow + FAST_MODES; mode++)
        rates[mode] = 2 * rates[mode - 1];
    tl_excitation_retained_each(heating, rates, (size_t)slow + FAST_MODES, t, held);
    /* All still faster modes follow the lamp at once, and make a geometric series. */
    const double power = tl_excitation_power(heating, t);
    values[0] = power / sqrt(rates[slow + FAST_MODES - 1]) / (M_SQRT2 - 1);
    for (int mode = 0; mode < slow + FAST_MODES; mode++)
        if (mode < slow)
            values[slow - mode] = sqrt(rates[mode]) * held[mode];
        else
            values[0] += sqrt(rates[mode]) * held[mode];
    values[slow + 1] = tl_excitation_energy(heating, t);
    values[slow + 2] = model->plain ? 0 : power;
}

static void echo_values(const tl_template *model, double t, double *values) {
    values[0] = t > 0 ? 1 / sqrt(t) : 0;
    for (int echo = 0; echo < ECHOES; echo++)
        values[1 + echo] =
            t > 0 && !model->plain ? values[0] * exp(-ldexp(model->interval_s, echo) / t) : 0;
}

void tl_template_values(const tl_template *model, const tl_excitation *heating, double start_s,
                        double time, double *values) {
    const double progress = (time - model->first_s) / model->span_s;
    *values++ = 1;
    *values++ = model->kind == TL_TEMPLATE_ECHOES || model->steady ? 0 : progress;
    for (size_t jump = 0; jump < model->jump_count; jump++)
        *values++ = time >= model->jumps[jump];
    switch (model->kind) {
    case TL_TEMPLATE_CUBIC:
        values[0] = progress * progress;
        values[1] = progress * values[0];
        break;
    case TL_TEMPLATE_SETTLING: *values = exp((model->first_s - time) / heating->lag_s); break;
    case TL_TEMPLATE_LAMP: *values = tl_excitation_power(heating, time - start_s); break;
    case TL_TEMPLATE_PART:
    case TL_TEMPLATE_SIGNED: part_values(model, heating, time - start_s, values); break;
    case TL_TEMPLATE_SLAB:
        values[0] = tl_slab_rise(&model->slab, heating, time - start_s);
        values[1] = model->plain ? 0 : tl_excitation_power(heating, time - start_s);
        break;
    case TL_TEMPLATE_ECHOES: echo_values(model, time - start_s, values); break;
    default: break;
    }
}

tl_shape_prior tl_template_prior(const tl_template *model, size_t shape) {
    return (tl_shape_prior){model->kind != TL_TEMPLATE_ECHOES, ldexp(FIRST_SPREAD, (int)shape)};
}
