/* Medians and percentiles. */
#ifndef DV_RUNTIME_SELECT_H
#define DV_RUNTIME_SELECT_H

#include "runtime/fold.h"

typedef struct {
    const double *percents; /* none is NaN; they are clamped to 0 .. 100 */
    size_t count;
    size_t *ranks; /* 2 * count of them, filled by dv_plan_percentiles */
} dv_percentile_plan;

/* Readies the plan for series of `length` values, and returns the cost of one value. */
double dv_plan_percentiles(dv_percentile_plan *plan, size_t length);

/* One result a percent, by linear interpolation (Hyndman and Fan's type 7); NaN if any value is.
 * `params` is the plan. Fails with DV_NO_MEMORY. */
dv_statistic dv_percentiles;

#endif
