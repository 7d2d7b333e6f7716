/* Medians and percentiles. */
#pragma once

#include "runtime/fold.h"

typedef struct {
    const double *percents; /* none is NaN; they are clamped to 0 .. 100 */
    size_t count;
    size_t *ranks;      /* room for 2 * count */
    double cost, space; /* a value's cost, and about how many bytes a series works in */
} dv_percentile_plan;

/* A percentile lies `fraction` of the way from rank low to rank high. */
typedef struct {
    size_t low, high;
    double fraction;
} dv_position;

dv_position dv_position_of(double percent, size_t count);

/* Fills the ranks, cost and space, for series of `length` values. With several percents, the
 * caller then sorts the ranks. */
void dv_plan_percentiles(dv_percentile_plan *plan, size_t length);

/* One result a percent, by linear interpolation (Hyndman and Fan's type 7); NaN if any value is.
 * `params` is the plan. Fails with DV_NO_MEMORY. */
dv_statistic dv_percentiles;
