/* Each statistic of one series, from the kernels' partial results. */
#pragma once

#include "kernels/stats.h"
#include "runtime/fold.h"

/* Rough cost of one value. */
#define DV_SUM_COST 0.1
#define DV_CIRCULAR_COST 1.5

dv_statistic dv_sum, dv_mean, dv_std, dv_rms;

/* Chan, Golub and LeVeque's pairwise update. */
void dv_merge_spreads(dv_partial *into, const dv_partial *next);

/* Exact. The sum stores an int64 (a uint64 for DV_UINT64) in place of a double, or fails with
 * DV_NO_RESULT if it does not fit. `params` points to the values' dv_type, and 64-bit ones come in
 * a DV_BITS64 view.
 */
dv_statistic dv_integer_sum, dv_integer_mean;

/* `params` is the dv_series of weights. Fails with DV_NO_RESULT if none is usable. */
dv_statistic dv_weighted_mean;

/* Two results: the angle, NaN where the directions cancel, and the strength. */
dv_statistic dv_circular_mean;

/* The parameters that map the series onto low .. high. */
dv_remap dv_plan_remap(dv_run *run, dv_series values, double low, double high);

/* The parameters that make the weights sum to one. Fails with DV_NO_RESULT if none is usable. */
dv_shares dv_plan_shares(dv_run *run, dv_series weights);
