#include "runtime/columns.h"
#include "runtime/dispatch.h"

enum { PANEL = 256 }; /* columns summed together */

static ptrdiff_t finest_stride(const dv_view *view)
{
    ptrdiff_t stride = view->strides[view->axes - 1];
    return stride < 0 ? -stride : stride;
}

bool dv_suits_columns(const dv_reduction *job, const dv_view *rows)
{
    return job->count >= 16 && job->length <= DV_BLOCK &&
           finest_stride(rows) < finest_stride(&job->view);
}

/* Leaves the sums in partial[0], having added in the order of the kernels' sum_terms. */
static void sum_panel(double partial[DV_ACCUMULATORS][PANEL], const dv_reduction *job, size_t first,
                      size_t count)
{
    static const double zeros[PANEL] = {0};
    static const uint8_t merges[DV_ACCUMULATORS - 1][2] = {
        {0, 4}, {1, 5}, {2, 6},  {3, 7},  {8, 12}, {9, 13}, {10, 14}, {11, 15},
        {0, 8}, {1, 9}, {2, 10}, {3, 11}, {0, 2},  {1, 3},  {0, 1},
    };
    double buffer[PANEL];
    const dv_columns *columns = job->params;
    size_t length = job->length;
    for (size_t i = 0; i < length; i++) {
        const double *row = dv_view_read(buffer, &columns->rows, i * job->count + first, count);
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
    const dv_reduction *job = context;
    const dv_columns *columns = job->params;
    double partial[DV_ACCUMULATORS][PANEL];
    for (size_t first = begin * PANEL; first < end * PANEL; first += PANEL) {
        size_t count = dv_min_size(PANEL, job->count - first);
        sum_panel(partial, job, first, count);
        double *out = job->out + first, divisor = columns->divisor;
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

void dv_sum_columns(dv_run *run, dv_reduction *job, double cost)
{
    double panel_cost = PANEL * (1 + 2 * cost * (double)job->length);
    dv_parallel_for(run, sum_panels, job, dv_ceil_div(job->count, PANEL), panel_cost);
}
