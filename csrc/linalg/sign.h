/* The one rule for the sign of a component, so that runs and solvers agree: its skewness is
 * positive. Where it has none to speak of, its first item of some size is positive. */
#pragma once

#include "base/context.h"
#include "base/tensor.h"

/* 1 or -1: the factor that makes the values follow the rule. Any shape, type and strides. */
double tl_sign_of(const tl_tensor *values);

/* Applies the rule to each index along the first axis: to each image of a stack, to each row of a
 * matrix, or to each column through a transposed view. `signs` gets the factors, or is NULL. */
tl_status tl_orient(tl_context *ctx, tl_tensor components, double *signs);
