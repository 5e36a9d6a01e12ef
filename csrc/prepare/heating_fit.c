#include "prepare/heating_fit.h"

#include <math.h>
#include <string.h>

#include "linalg/matrix.h"
#include "model/curve_fit.h"

enum { MOST_STEPS = 30 };

_Static_assert(TL_MAX_CURVE_POINTS + TL_MAX_SHAPES <= TL_MAX_MISFITS, "a misfit for each");
_Static_assert((int)TL_HEATING_NUMBERS <= TL_MAX_PARAMETERS, "all may be free");
_Static_assert(TL_MAX_JUMPS + TL_MAX_SHAPES + 5 <= TL_MAX_NONNEGATIVE, "a weight for each curve");

typedef struct {
    tl_heating_fit *fit;
    tl_heating_number free[TL_HEATING_NUMBERS];
    double origins[TL_HEATING_NUMBERS], units[TL_HEATING_NUMBERS]; /* of the search's values */
    size_t free_count;
    tl_template_layout layout;
    tl_matrix curves; /* [count, points + shapes]: each at every point, and then in every prior */
    double *targets;  /* [points + shapes] */
} search;

double *tl_heating_number_of(tl_heating_fit *fit, tl_heating_number number) {
    double *const places[] = {&fit->start_s,    &fit->heating.duration_s, &fit->heating.lag_s,
                              &fit->heating.hz, &fit->heating.phase,      &fit->model.log_transit,
                              &fit->model.loss};
    return places[number];
}

typedef struct {
    double low, high;
} extent;

static extent extended(extent range, double value) {
    return (extent){fmin(range.low, value), fmax(range.high, value)};
}

/* Fills in the points, and gives the weight with which the expected response spans the values. */
static double tabulate_points(const search *s) {
    const tl_heating_fit *fit = s->fit;
    const size_t main = s->layout.camera;
    extent data = {INFINITY, -INFINITY}, response = data;
    for (size_t point = 0; point < fit->count; point++) {
        double values[TL_MAX_NONNEGATIVE] = {0};
        tl_template_values(&fit->model, &fit->heating, fit->start_s, fit->times[point], values);
        for (size_t curve = 0; curve < s->layout.count; curve++)
            tl_row(s->curves, curve)[point] = values[curve] / fit->errors[point];
        s->targets[point] = fit->values[point] / fit->errors[point];
        double expected = values[main];
        for (size_t shape = 0; shape < s->layout.shapes; shape++)
            expected += tl_template_prior(&fit->model, shape).expected * values[main + 1 + shape];
        data = extended(data, fit->values[point]);
        response = extended(response, expected);
    }
    const double weight = (data.high - data.low) / (response.high - response.low);
    return isnormal(weight) ? weight : 1;
}

static void tabulate_priors(const search *s, double usual_weight) {
    for (size_t shape = 0; shape < s->layout.shapes; shape++) {
        const tl_shape_prior prior = tl_template_prior(&s->fit->model, shape);
        const size_t main = s->layout.camera, place = s->fit->count + shape;
        const double deviation = prior.spread * usual_weight;
        tl_row(s->curves, main)[place] = -prior.expected / deviation;
        tl_row(s->curves, main + 1 + shape)[place] = 1 / deviation;
    }
}

static void misfit(const void *data, const double *values, double *misfits) {
    const search *s = data;
    for (size_t i = 0; i < s->free_count; i++) /* Rounding must not take a lag below 0. */
        *tl_heating_number_of(s->fit, s->free[i]) =
            fmax(s->origins[i] + s->units[i] * values[i], s->fit->bounds[s->free[i]].least);
    tl_template_update(&s->fit->model);
    tabulate_priors(s, tabulate_points(s));
    tl_nonnegative_fit(s->curves, s->targets, s->layout.signed_count, s->fit->weights);
    memcpy(misfits, s->targets, s->curves.cols * sizeof *misfits);
    for (size_t curve = 0; curve < s->layout.count; curve++)
        tl_add_scaled(misfits, -s->fit->weights[curve], tl_row(s->curves, curve), s->curves.cols);
}

/* A change of the number that makes a plain difference to the curve. */
static double unit_of(const tl_template *model, tl_heating_number number) {
    switch (number) {
    case TL_HEATING_PHASE:
    case TL_HEATING_LOG_TRANSIT: return 1;
    case TL_HEATING_HZ: return 1 / model->span_s;
    case TL_HEATING_LOSS: return 1 / sqrt(model->span_s);
    default: return model->interval_s;
    }
}

tl_status tl_fit_heating(tl_context *ctx, tl_heating_fit *fit) {
    const tl_template_layout layout = tl_template_layout_of(&fit->model);
    TL_SCRATCH_MATRIX(ctx, table, layout.count + 1, fit->count + layout.shapes);
    memset(table.data, 0, table.rows * table.cols * sizeof *table.data);
    search s = {.fit = fit,
                .layout = layout,
                .curves = {table.data, layout.count, table.cols},
                .targets = tl_row(table, layout.count)};
    tl_curve_fit solver = {.misfit = misfit, .data = &s, .points = table.cols};
    for (tl_heating_number number = 0; number < TL_HEATING_NUMBERS; number++) {
        const tl_bounds bounds = fit->bounds[number];
        if (!(bounds.least < bounds.most))
            continue;
        const double unit = unit_of(&fit->model, number);
        const double origin =
            fmin(fmax(*tl_heating_number_of(fit, number), bounds.least), bounds.most);
        const size_t i = s.free_count++;
        s.free[i] = number;
        s.origins[i] = origin;
        s.units[i] = unit;
        const tl_bounds scaled = {(bounds.least - origin) / unit, (bounds.most - origin) / unit};
        solver.priors[i] =
            (tl_prior){0, 10 * (scaled.most - scaled.least), scaled.least, scaled.most};
    }
    solver.count = s.free_count;
    if (solver.count > 0)
        tl_fit_curve(&solver, MOST_STEPS);
    double misfits[TL_MAX_MISFITS];
    misfit(&s, solver.values, misfits);
    fit->chi_squared = tl_dot(misfits, misfits, table.cols);
    return tl_poll(ctx);
}

tl_status tl_fitted_curve(tl_context *ctx, const tl_heating_fit *fit, const double *times,
                          size_t count, double *camera, double *heat) {
    const tl_template_layout layout = tl_template_layout_of(&fit->model);
    const size_t split = layout.camera;
    for (size_t i = 0; i < count; i++) {
        double values[TL_MAX_NONNEGATIVE];
        tl_template_values(&fit->model, &fit->heating, fit->start_s, times[i], values);
        camera[i] = tl_dot(values, fit->weights, split);
        heat[i] = tl_dot(values + split, fit->weights + split, layout.count - split);
        TL_TRY(tl_poll(ctx));
    }
    return TL_OK;
}
