/* Column-wise statistics: of many series side by side, a row at a time. Series by series, short
 * ones would be mostly overhead, and the columns of a table would be read across its grain. Each
 * gives the bits of the statistic of that name, which must be the job's. */
#pragma once

#include "runtime/fold.h"

/* Series first .. first + count - 1 of a job. */
typedef struct {
    const dv_reduction *job;
    const dv_view *rows; /* the values, with the first of every series first, and so on */
    size_t first, count;
} dv_columns;

typedef struct {
    void (*reduce)(dv_run *run, dv_columns columns);
    /* The longest series that gain by it: where each lies in one stretch, and where rows do. */
    size_t longest_along, longest_across;
} dv_column_statistic;

extern const dv_column_statistic dv_column_sum, dv_column_mean, dv_column_rms, dv_column_std,
    dv_column_percentiles;

/* Runs a reduction column-wise if that suits it, and otherwise as dv_run_reduction does. */
void dv_run_column_wise(dv_run *run, dv_reduction *job, const dv_column_statistic *statistic,
                        const dv_view *rows, double cost);

/* For the statistics' own use. They work on strips of at most this many columns. */
enum { DV_MOST_COLUMNS = 512 };

/* Long series gain from longer runs of memory, and short ones from sums that stay in the cache. */
DV_INLINE size_t dv_strip_width(dv_columns all)
{
    return all.job->length > 128 ? DV_MOST_COLUMNS : DV_MOST_COLUMNS / 2;
}

DV_INLINE dv_columns dv_strip(dv_columns all, size_t index)
{
    size_t width = dv_strip_width(all), skipped = index * width;
    return (dv_columns){all.job, all.rows, all.first + skipped,
                        dv_min_size(width, all.count - skipped)};
}

typedef void dv_strip_task(dv_run *run, dv_columns strip, const void *params);

/* A parallel-for over the strips. `cost` is that of one value. */
void dv_for_strips(dv_run *run, dv_columns all, dv_strip_task *task, const void *params,
                   double cost);

/* Hands each series whose entry of `results` is not finite to the statistic of one series, which
 * knows what to do about NaN, overflow and underflow. */
void dv_redo_non_finite(dv_run *run, dv_columns columns, const double *results);
