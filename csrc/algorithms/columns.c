#include "algorithms/columns.h"
#include "algorithms/select.h"
#include "runtime/dispatch.h"

enum { SORT_SPACE = 4096 }; /* values */

void dv_redo_non_finite(dv_run *run, dv_columns columns, const double *results)
{
    for (size_t i = 0; i < columns.count; i++) {
        if (!isfinite(results[i]))
            dv_reduce_series(run, columns.job, columns.first + i, columns.first + i + 1);
    }
}

typedef struct {
    dv_columns all;
    dv_strip_task *task;
    const void *params;
} strip_work;

static void do_strips(void *context, size_t begin, size_t end, dv_run *run)
{
    const strip_work *work = context;
    for (size_t i = begin; i < end; i++)
        work->task(run, dv_strip(work->all, i), work->params);
}

void dv_for_strips(dv_run *run, dv_columns all, dv_strip_task *task, const void *params,
                   double cost)
{
    strip_work work = {all, task, params};
    double columns = (double)dv_min_size(all.count, dv_strip_width(all));
    dv_parallel_for(run, do_strips, &work, dv_ceil_div(all.count, dv_strip_width(all)),
                    columns * (1 + (0.1 + cost) * (double)all.job->length));
}

static void sort_and_interpolate(dv_run *run, dv_columns columns)
{
    const dv_reduction *job = columns.job;
    const dv_percentile_plan *plan = job->params;
    DV_ALIGNED double rows[SORT_SPACE], taints[DV_MOST_COLUMNS];
    for (size_t row = 0; row < job->length; row++)
        dv_view_copy(rows + row * columns.count, columns.rows, row * job->count + columns.first,
                     columns.count);
    dv_kernels->columns_sort(taints, rows, job->length, columns.count);

    /* Redoing a series writes all of its results, so it waits until the kernel has. */
    bool needs_redo = false;
    for (size_t k = 0; k < plan->count; k++) {
        dv_position at = dv_position_of(plan->percents[k], job->length);
        double *out = job->out + k * job->count + columns.first;
        if (!dv_kernels->columns_between(out, rows + at.low * columns.count,
                                         rows + at.high * columns.count, taints, at.fraction,
                                         columns.count)) {
            for (size_t i = 0; i < columns.count; i++)
                taints[i] += out[i] - out[i];
            needs_redo = true;
        }
    }
    if (needs_redo)
        dv_redo_non_finite(run, columns, taints);
}

static void sort_strip(dv_run *run, dv_columns columns, const void *params)
{
    (void)params;
    size_t end = columns.first + columns.count;
    size_t most = dv_round_down(SORT_SPACE / columns.job->length, dv_kernels->column_group);
    for (; columns.first < end; columns.first += most) {
        columns.count = dv_min_size(most, end - columns.first);
        sort_and_interpolate(run, columns);
    }
}

static void percentiles(dv_run *run, dv_columns all)
{
    const dv_percentile_plan *plan = all.job->params;
    dv_for_strips(run, all, sort_strip, NULL, plan->cost);
}

const dv_column_statistic dv_column_percentiles = {percentiles, 128, 128};

static ptrdiff_t finest_stride(const dv_view *view)
{
    ptrdiff_t stride = view->strides[view->axes - 1];
    return stride < 0 ? -stride : stride;
}

void dv_run_column_wise(dv_run *run, dv_reduction *job, const dv_column_statistic *statistic,
                        const dv_view *rows, double cost)
{
    bool across = finest_stride(rows) < finest_stride(&job->view);
    if (job->count < 16 ||
        job->length > (across ? statistic->longest_across : statistic->longest_along)) {
        dv_run_reduction(run, job, cost);
        return;
    }
    /* What is left over after the whole groups is done with some of them again. */
    size_t group = dv_kernels->column_group, whole = dv_round_down(job->count, group);
    statistic->reduce(run, (dv_columns){job, rows, 0, whole});
    if (whole < job->count)
        statistic->reduce(run, (dv_columns){job, rows, job->count - group, group});
}
