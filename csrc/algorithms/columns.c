#include "algorithms/columns.h"
#include "algorithms/select.h"
#include "runtime/dispatch.h"

enum {
    MOST_COLUMNS = 256, /* at a time */
    SORT_SPACE = 4096,  /* values */
};

static const double *read_row(double *buffer, dv_columns columns, size_t row)
{
    return dv_view_read(buffer, columns.rows, row * columns.job->count + columns.first,
                        columns.count);
}

/* The statistic itself knows what to do about NaN, overflow and underflow. */
static void redo_non_finite(dv_run *run, dv_columns columns, const double *results)
{
    for (size_t i = 0; i < columns.count; i++) {
        if (!isfinite(results[i]))
            dv_reduce_series(run, columns.job, columns.first + i, columns.first + i + 1);
    }
}

typedef struct {
    dv_columns columns;
    dv_terms_kernel *add_terms;
    const double *origins; /* with these, a value has two terms */
    double buffer[MOST_COLUMNS];
} summation;

/* Adds up `count` accumulators, as a balanced tree. The first has a value. */
static void sum_accumulators(double *out, summation *work, const uint8_t *accumulators,
                             size_t count)
{
    static const double zeros[2 * MOST_COLUMNS] = {0};
    dv_columns columns = work->columns;
    if (count == 1) {
        for (size_t row = accumulators[0]; row < columns.job->length; row += DV_ACCUMULATORS)
            work->add_terms(out, row < DV_ACCUMULATORS ? zeros : out,
                            read_row(work->buffer, columns, row), work->origins, columns.count);
        return;
    }
    sum_accumulators(out, work, accumulators, count / 2);
    if (accumulators[count / 2] < columns.job->length) {
        double others[2 * MOST_COLUMNS];
        sum_accumulators(others, work, accumulators + count / 2, count / 2);
        dv_kernels->columns_sum(out, out, others, NULL, (work->origins ? 2 : 1) * columns.count);
    }
}

static void sum_and_finish(dv_run *run, dv_columns columns, dv_terms_kernel *add_terms,
                           const double *origins, dv_finish_kernel *finish, size_t divisor)
{
    summation work = {columns, add_terms, origins, {0}};
    double sums[2 * MOST_COLUMNS], *out = columns.job->out + columns.first;
    sum_accumulators(sums, &work, DV_JOIN_ORDER, DV_ACCUMULATORS);
    if (!finish(out, sums, origins, (double)divisor, columns.count))
        redo_non_finite(run, columns, out);
}

static void sums(dv_run *run, dv_columns columns)
{
    sum_and_finish(run, columns, dv_kernels->columns_sum, NULL, dv_kernels->columns_mean, 1);
}

static void means(dv_run *run, dv_columns columns)
{
    sum_and_finish(run, columns, dv_kernels->columns_sum, NULL, dv_kernels->columns_mean,
                   columns.job->length);
}

static void root_mean_squares(dv_run *run, dv_columns columns)
{
    sum_and_finish(run, columns, dv_kernels->columns_squares, NULL, dv_kernels->columns_rms,
                   columns.job->length);
}

static void deviations(dv_run *run, dv_columns columns)
{
    double buffer[MOST_COLUMNS];
    sum_and_finish(run, columns, dv_kernels->columns_spread, read_row(buffer, columns, 0),
                   dv_kernels->columns_std, columns.job->length);
}

static void sort_and_interpolate(dv_run *run, dv_columns columns)
{
    const dv_reduction *job = columns.job;
    const dv_percentile_plan *plan = job->params;
    double rows[SORT_SPACE], taints[MOST_COLUMNS];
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
        redo_non_finite(run, columns, taints);
}

static void percentiles(dv_run *run, dv_columns columns)
{
    size_t end = columns.first + columns.count;
    size_t most = dv_round_down(SORT_SPACE / columns.job->length, dv_kernels->column_group);
    for (; columns.first < end; columns.first += most) {
        columns.count = dv_min_size(most, end - columns.first);
        sort_and_interpolate(run, columns);
    }
}

const dv_column_statistic dv_column_sum = {sums, 32, DV_BLOCK},
                          dv_column_mean = {means, 32, DV_BLOCK},
                          dv_column_rms = {root_mean_squares, 32, DV_BLOCK},
                          dv_column_std = {deviations, 40, DV_BLOCK},
                          dv_column_percentiles = {percentiles, 128, 128};

typedef struct {
    dv_columns all;
    const dv_column_statistic *statistic;
} column_work;

static void reduce_columns(void *context, size_t begin, size_t end, dv_run *run)
{
    const column_work *work = context;
    dv_columns columns = work->all;
    for (columns.first = begin * MOST_COLUMNS; columns.first < end * MOST_COLUMNS;
         columns.first += MOST_COLUMNS) {
        columns.count = dv_min_size(MOST_COLUMNS, work->all.count - columns.first);
        work->statistic->reduce(run, columns);
    }
}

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
    column_work work = {{job, rows, 0, dv_round_down(job->count, dv_kernels->column_group)},
                        statistic};
    dv_parallel_for(run, reduce_columns, &work, dv_ceil_div(work.all.count, MOST_COLUMNS),
                    MOST_COLUMNS * (1 + (0.1 + cost) * (double)job->length));
    dv_reduce_series(run, job, work.all.count, job->count);
}
