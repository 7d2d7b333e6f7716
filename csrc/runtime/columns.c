#include "runtime/columns.h"
#include "runtime/dispatch.h"

enum { PANEL = 256 }; /* columns summed together */

typedef struct {
    const dv_reduction *job;
    const dv_view *rows;
    double divisor;
} columns;

/* Leaves the sums in partial[0], having added in the order of the kernels' sum_terms. */
static void sum_panel(double partial[DV_ACCUMULATORS][PANEL], const columns *work, size_t first,
                      size_t count)
{
    static const double zeros[PANEL] = {0};
    static const uint8_t merges[DV_ACCUMULATORS - 1][2] = {
        {0, 4}, {1, 5}, {2, 6},  {3, 7},  {8, 12}, {9, 13}, {10, 14}, {11, 15},
        {0, 8}, {1, 9}, {2, 10}, {3, 11}, {0, 2},  {1, 3},  {0, 1},
    };
    double buffer[PANEL];
    size_t length = work->job->length;
    for (size_t i = 0; i < length; i++) {
        const double *row = dv_view_read(buffer, work->rows, i * work->job->count + first, count);
        double *sums = partial[i % DV_ACCUMULATORS];
        dv_kernels->stats_add(sums, i < DV_ACCUMULATORS ? zeros : sums, row, count);
    }
    for (size_t i = 0; i < DV_LENGTH(merges); i++) {
        size_t into = merges[i][0], from = merges[i][1];
        if (from < length)
            dv_kernels->stats_add(partial[into], partial[into], partial[from], count);
    }
}

static void sum_panels(void *context, size_t begin, size_t end, dv_run *run)
{
    const columns *work = context;
    const dv_reduction *job = work->job;
    double partial[DV_ACCUMULATORS][PANEL];
    for (size_t first = begin * PANEL; first < end * PANEL; first += PANEL) {
        size_t count = dv_min_size(PANEL, job->count - first);
        sum_panel(partial, work, first, count);
        double *out = job->out + first, divisor = work->divisor;
        for (size_t i = 0; i < count; i++)
            out[i] = partial[0][i] / divisor;

        /* The statistic itself knows what to do about an overflow. */
        for (size_t i = 0; i < count; i++) {
            if (!isfinite(out[i])) {
                dv_series values = {&job->view, (first + i) * job->length, job->length, 0};
                job->statistic(run, out + i, job->count, values, job->params);
            }
        }
    }
}

void dv_sum_columns(dv_run *run, const dv_reduction *job, const dv_view *rows, double divisor)
{
    columns work = {job, rows, divisor};
    double cost = PANEL * (1 + 0.2 * (double)job->length);
    dv_parallel_for(run, sum_panels, &work, dv_ceil_div(job->count, PANEL), cost);
}
