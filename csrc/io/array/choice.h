/* Finding the recording among the variables of a file. */
#pragma once

#include "io/array/variable.h"

/* Matrices that differ only in a number share a series: "Frame12" is in "Frame*", "c{3}" in "c{*}"
 * and "s(3).image" in "s(*).image". Any other variable is a series of its own. */
typedef struct {
    const tl_variable *variable;
    char series[TL_NAME_SIZE];
    size_t number;
} tl_series_member;

/* One array, or a series of matrices of one size in the order of their numbers. */
typedef struct {
    const tl_series_member *members;
    size_t count;
} tl_candidate;

/* The one that options->variable names or else the only one of the best kind. It is real, full and
 * not empty. */
tl_status tl_choose_variable(tl_context *ctx, const tl_variable *variables, size_t count,
                             const tl_read_options *options, tl_description *description,
                             tl_candidate *chosen);
