/* Reductions: one series to one result, and a statistic over many series. A series is the values
 * that one result is made of. */
#pragma once

#include "kernels/block.h"
#include "runtime/parallel.h"
#include "runtime/view.h"

enum { DV_CHUNK = 8 * DV_BLOCK }; /* like DV_BLOCK, part of the results' definition */

/* Elements first .. first + count - 1 of a view, read as if multiplied by 2^exponent. */
typedef struct {
    const dv_view *view;
    size_t first, count; /* count > 0 */
    int exponent;
} dv_series;

typedef struct {
    dv_block_kernel *block;
    void (*merge)(dv_partial *into, const dv_partial *next);
    double cost; /* of one value */
} dv_reducer;

/* Blocks merge in order into chunks, and chunks in order into the result, on any number of threads.
 * `weights` is NULL, or as long as `values`. */
dv_partial dv_fold(dv_run *run, dv_reducer reducer, dv_series values, const dv_series *weights);

/* Writes result k of one series to out[k * step]. */
typedef void dv_statistic(dv_run *run, double *out, size_t step, dv_series values,
                          const void *params);

/* The view holds `count` series of `length` values each. Result k of series i goes to
 * out[k * count + i]. */
typedef struct {
    dv_statistic *statistic;
    const void *params;
    double *out;
    dv_view view;
    size_t count, length;
} dv_reduction;

/* Series begin .. end - 1, one after another. */
void dv_reduce_series(dv_run *run, const dv_reduction *job, size_t begin, size_t end);

/* Series by series, which suits any statistic. `cost` is that of one value; each series costs
 * DV_SERIES_COST more. */
void dv_run_reduction(dv_run *run, dv_reduction *reduction, double cost);
#define DV_SERIES_COST 20.0
