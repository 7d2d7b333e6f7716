/* Sums and means down the columns of a table, a row at a time. Series by series, such a table would
 * be read across its grain. The bits are those of dv_sum and dv_mean. */
#ifndef DV_RUNTIME_COLUMNS_H
#define DV_RUNTIME_COLUMNS_H

#include "runtime/fold.h"

typedef struct {
    dv_view rows; /* the values, with the first of every series first, and so on */
    double divisor;
} dv_columns;

/* Whether the reduction's series are many, short enough and side by side in memory. */
bool dv_suits_columns(const dv_reduction *job, const dv_view *rows);

/* For a dv_sum or dv_mean that suits it, with a dv_columns as its `params`. */
dv_reduction_driver dv_sum_columns;

#endif
