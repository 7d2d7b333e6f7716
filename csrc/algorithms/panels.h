/* Statistics of a panel of series side by side, a row at a time. Series by series, short ones would
 * be mostly overhead, and the columns of a table would be read across its grain.
 * Each gives the bits of the statistic of that name, which must be the job's. */
#pragma once

#include "runtime/fold.h"

/* Series first .. first + count - 1 of a job. */
typedef struct {
    const dv_reduction *job;
    const dv_view *rows; /* the values, with the first of every series first, and so on */
    size_t first, count;
} dv_panel;

typedef struct {
    void (*reduce)(dv_run *run, dv_panel panel);
    /* The longest series that gain by it: where each lies in one stretch, and where rows do. */
    size_t longest_along, longest_across;
} dv_panel_statistic;

extern const dv_panel_statistic dv_panel_sum, dv_panel_mean, dv_panel_rms, dv_panel_std,
    dv_panel_percentiles;

/* Runs a reduction by panels if that suits it, and otherwise as dv_run_reduction does. */
void dv_run_panels(dv_run *run, dv_reduction *job, const dv_panel_statistic *statistic,
                   const dv_view *rows, double cost);
