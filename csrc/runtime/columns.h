/* Sums and means down the columns of a table, a row at a time. Series by series, such a table would
 * be read across its grain. The bits are those of dv_sum and dv_mean. */
#ifndef DV_RUNTIME_COLUMNS_H
#define DV_RUNTIME_COLUMNS_H

#include "runtime/fold.h"

/* `job` is a dv_sum or dv_mean of series of up to DV_BLOCK values, whose sums are divided by
 * `divisor`. `rows` holds its values with the first of every series first, and so on. */
void dv_sum_columns(dv_run *run, const dv_reduction *job, const dv_view *rows, double divisor);

#endif
