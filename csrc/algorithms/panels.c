#include "algorithms/panels.h"
#include "runtime/dispatch.h"
#include "algorithms/select.h"

enum {
    PANEL = 256,       /* series */
    SORT_SPACE = 4096, /* values */
};

static const double *read_row(double *buffer, dv_panel panel, size_t row)
{
    return dv_view_read(buffer, panel.rows, row * panel.job->count + panel.first, panel.count);
}

/* The statistic itself knows what to do about NaN, overflow and underflow. */
static void redo_doubtful(dv_run *run, dv_panel panel, const double *results)
{
    for (size_t i = 0; i < panel.count; i++) {
        if (!isfinite(results[i]))
            dv_reduce_series(run, panel.job, panel.first + i, panel.first + i + 1);
    }
}

typedef struct {
    dv_panel panel;
    dv_terms_kernel *add_terms;
    const double *origins; /* with these, a value has two terms */
    double buffer[PANEL];
} summation;

/* Adds up `count` accumulators, as a balanced tree. The first has a value. */
static void sum_accumulators(double *out, summation *work, const uint8_t *accumulators,
                             size_t count)
{
    static const double zeros[2 * PANEL] = {0};
    dv_panel panel = work->panel;
    if (count == 1) {
        for (size_t row = accumulators[0]; row < panel.job->length; row += DV_ACCUMULATORS)
            work->add_terms(out, row < DV_ACCUMULATORS ? zeros : out,
                            read_row(work->buffer, panel, row), work->origins, panel.count);
        return;
    }
    sum_accumulators(out, work, accumulators, count / 2);
    if (accumulators[count / 2] < panel.job->length) {
        double others[2 * PANEL];
        sum_accumulators(others, work, accumulators + count / 2, count / 2);
        dv_kernels->panels_sum(out, out, others, NULL, (work->origins ? 2 : 1) * panel.count);
    }
}

static void sum_and_finish(dv_run *run, dv_panel panel, dv_terms_kernel *add_terms,
                           const double *origins, dv_finish_kernel *finish, size_t divisor)
{
    summation work = {panel, add_terms, origins, {0}};
    double sums[2 * PANEL], *out = panel.job->out + panel.first;
    sum_accumulators(sums, &work, DV_JOIN_ORDER, DV_ACCUMULATORS);
    if (!finish(out, sums, origins, (double)divisor, panel.count))
        redo_doubtful(run, panel, out);
}

static void sums(dv_run *run, dv_panel panel)
{
    sum_and_finish(run, panel, dv_kernels->panels_sum, NULL, dv_kernels->panels_mean, 1);
}

static void means(dv_run *run, dv_panel panel)
{
    sum_and_finish(run, panel, dv_kernels->panels_sum, NULL, dv_kernels->panels_mean,
                   panel.job->length);
}

static void root_mean_squares(dv_run *run, dv_panel panel)
{
    sum_and_finish(run, panel, dv_kernels->panels_squares, NULL, dv_kernels->panels_rms,
                   panel.job->length);
}

static void deviations(dv_run *run, dv_panel panel)
{
    double buffer[PANEL];
    sum_and_finish(run, panel, dv_kernels->panels_spread, read_row(buffer, panel, 0),
                   dv_kernels->panels_std, panel.job->length);
}

static void sort_and_interpolate(dv_run *run, dv_panel panel)
{
    const dv_reduction *job = panel.job;
    const dv_percentile_plan *plan = job->params;
    double rows[SORT_SPACE], taints[PANEL];
    for (size_t row = 0; row < job->length; row++)
        dv_view_copy(rows + row * panel.count, panel.rows, row * job->count + panel.first,
                     panel.count);
    dv_kernels->panels_sort(taints, rows, job->length, panel.count);

    /* Redoing a series writes all of its results, so it waits until the kernel has. */
    bool in_doubt = false;
    for (size_t k = 0; k < plan->count; k++) {
        dv_position at = dv_position_of(plan->percents[k], job->length);
        double *out = job->out + k * job->count + panel.first;
        if (!dv_kernels->panels_between(out, rows + at.low * panel.count,
                                        rows + at.high * panel.count, taints, at.fraction,
                                        panel.count)) {
            for (size_t i = 0; i < panel.count; i++)
                taints[i] += out[i] - out[i];
            in_doubt = true;
        }
    }
    if (in_doubt)
        redo_doubtful(run, panel, taints);
}

static void percentiles(dv_run *run, dv_panel panel)
{
    size_t end = panel.first + panel.count;
    size_t most = dv_round_down(SORT_SPACE / panel.job->length, dv_kernels->column_group);
    for (; panel.first < end; panel.first += most) {
        panel.count = dv_min_size(most, end - panel.first);
        sort_and_interpolate(run, panel);
    }
}

const dv_panel_statistic dv_panel_sum = {sums, 32, DV_BLOCK}, dv_panel_mean = {means, 32, DV_BLOCK},
                         dv_panel_rms = {root_mean_squares, 32, DV_BLOCK},
                         dv_panel_std = {deviations, 40, DV_BLOCK},
                         dv_panel_percentiles = {percentiles, 128, 128};

typedef struct {
    dv_panel all;
    const dv_panel_statistic *statistic;
} paneling;

static void reduce_panels(void *context, size_t begin, size_t end, dv_run *run)
{
    const paneling *work = context;
    dv_panel panel = work->all;
    for (panel.first = begin * PANEL; panel.first < end * PANEL; panel.first += PANEL) {
        panel.count = dv_min_size(PANEL, work->all.count - panel.first);
        work->statistic->reduce(run, panel);
    }
}

static ptrdiff_t finest_stride(const dv_view *view)
{
    ptrdiff_t stride = view->strides[view->axes - 1];
    return stride < 0 ? -stride : stride;
}

void dv_run_panels(dv_run *run, dv_reduction *job, const dv_panel_statistic *statistic,
                   const dv_view *rows, double cost)
{
    bool across = finest_stride(rows) < finest_stride(&job->view);
    if (job->count < 16 ||
        job->length > (across ? statistic->longest_across : statistic->longest_along)) {
        dv_run_reduction(run, job, cost);
        return;
    }
    paneling work = {{job, rows, 0, dv_round_down(job->count, dv_kernels->column_group)},
                     statistic};
    dv_parallel_for(run, reduce_panels, &work, dv_ceil_div(work.all.count, PANEL),
                    PANEL * (1 + (0.1 + cost) * (double)job->length));
    dv_reduce_series(run, job, work.all.count, job->count);
}
