#include "model/curve_fit.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "linalg/normal_equations.h"

static const double NUDGE = 1e-4, NEGLIGIBLE_GAIN = 1e-3, FIRST_DAMPING = 1e-3;

typedef struct {
    double values[TL_MAX_PARAMETERS], misfits[TL_MAX_MISFITS], cost;
} trial;

/* The Gauss-Newton system: curvature x step = descent. */
typedef struct {
    tl_normal_matrix curvature;
    double descent[TL_MAX_PARAMETERS];
} linear_system;

static void evaluate(const tl_curve_fit *fit, trial *at) {
    fit->misfit(fit->data, at->values, at->misfits);
    at->cost = 0;
    for (size_t point = 0; point < fit->points; point++)
        at->cost += at->misfits[point] * at->misfits[point];
    for (size_t i = 0; i < fit->count; i++)
        at->cost += pow((at->values[i] - fit->priors[i].expected) / fit->priors[i].spread, 2);
}

static linear_system linearise(const tl_curve_fit *fit, const trial *at) {
    linear_system system = {0};
    double slopes[TL_MAX_PARAMETERS][TL_MAX_MISFITS];
    for (size_t i = 0; i < fit->count; i++) {
        const tl_prior *prior = &fit->priors[i];
        trial nudged = *at;
        nudged.values[i] += NUDGE;
        fit->misfit(fit->data, nudged.values, nudged.misfits);
        system.curvature.at[i][i] = 1 / (prior->spread * prior->spread);
        system.descent[i] = (prior->expected - at->values[i]) * system.curvature.at[i][i];
        for (size_t point = 0; point < fit->points; point++) {
            slopes[i][point] = (nudged.misfits[point] - at->misfits[point]) / NUDGE;
            system.descent[i] -= slopes[i][point] * at->misfits[point];
            for (size_t j = 0; j <= i; j++)
                system.curvature.at[i][j] += slopes[i][point] * slopes[j][point];
        }
    }
    return system;
}

/* A parameter that presses against its bound is held there, by a curvature without limit. */
static trial damped_step(const tl_curve_fit *fit, const trial *from, linear_system system,
                         double damping) {
    for (size_t i = 0; i < fit->count; i++) {
        const tl_prior *prior = &fit->priors[i];
        const bool held = system.descent[i] > 0 ? from->values[i] >= prior->most
                                                : from->values[i] <= prior->least;
        system.curvature.at[i][i] *= held ? INFINITY : 1 + damping;
    }
    double step[TL_MAX_PARAMETERS] = {0};
    tl_normal_solve(&system.curvature, tl_normal_factor(&system.curvature, fit->count, 0),
                    system.descent, step);
    trial next = *from;
    for (size_t i = 0; i < fit->count; i++)
        next.values[i] =
            fmin(fmax(from->values[i] + step[i], fit->priors[i].least), fit->priors[i].most);
    evaluate(fit, &next);
    return next;
}

/* The roots of the inverse curvature's diagonal. */
static void find_errors(tl_curve_fit *fit, tl_normal_matrix curvature) {
    const bool definite = tl_normal_factor(&curvature, fit->count, 0) == fit->count;
    for (size_t i = 0; i < fit->count; i++) {
        double column[TL_MAX_PARAMETERS] = {0};
        column[i] = 1;
        if (definite)
            tl_normal_solve(&curvature, fit->count, column, column);
        fit->errors[i] = definite ? sqrt(column[i]) : INFINITY;
    }
}

void tl_fit_curve(tl_curve_fit *fit, size_t most_steps) {
    trial best = {0};
    memcpy(best.values, fit->values, sizeof best.values);
    evaluate(fit, &best);
    linear_system system = linearise(fit, &best);
    double damping = FIRST_DAMPING;
    for (size_t step = 0; step < most_steps; step++) {
        const trial next = damped_step(fit, &best, system, damping);
        const double gain = best.cost - next.cost;
        if (gain <= 0 && gain > -NEGLIGIBLE_GAIN)
            break;
        if (!(gain > 0)) {
            damping *= 8;
            continue;
        }
        best = next;
        system = linearise(fit, &best);
        if (gain < NEGLIGIBLE_GAIN && damping <= FIRST_DAMPING)
            break;
        damping /= 8;
    }
    memcpy(fit->values, best.values, sizeof best.values);
    fit->cost = best.cost;
    find_errors(fit, system.curvature);
}
