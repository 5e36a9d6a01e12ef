/* Fits a template to a recording's mean curve. The heating's few numbers are searched for, and at
 * each trial of them the template's weights are solved for: variable projection. */
#pragma once

#include "base/context.h"
#include "prepare/templates.h"

enum { TL_MAX_CURVE_POINTS = 128 };

typedef enum {
    TL_HEATING_START,
    TL_HEATING_DURATION,
    TL_HEATING_LAG,
    TL_HEATING_HZ,
    TL_HEATING_PHASE,
    TL_HEATING_LOG_TRANSIT,
    TL_HEATING_LOSS,
    TL_HEATING_NUMBERS
} tl_heating_number;

typedef struct {
    double least, most; /* the number is held unless least < most */
} tl_bounds;

typedef struct {
    tl_template model;
    size_t count;                          /* from 1 to TL_MAX_CURVE_POINTS */
    const double *times, *values, *errors; /* [count]; the errors are positive */
    tl_bounds bounds[TL_HEATING_NUMBERS];
    tl_excitation heating;              /* the first guess on entry, and the best on return */
    double start_s;                     /* likewise */
    double weights[TL_MAX_NONNEGATIVE]; /* on return, of the template's curves */
    double chi_squared;                 /* on return */
} tl_heating_fit;

double *tl_heating_number_of(tl_heating_fit *fit, tl_heating_number number);

tl_status tl_fit_heating(tl_context *ctx, tl_heating_fit *fit);

/* The fitted curve at any times, in two parts that add up to it.
 * camera: [count], the level, the drift and the jumps. heat: [count], the rest. */
tl_status tl_fitted_curve(tl_context *ctx, const tl_heating_fit *fit, const double *times,
                          size_t count, double *camera, double *heat);
