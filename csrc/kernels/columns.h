/* Column-wise statistics: of many series at once, one to a lane. A row holds one value of each
 * series, and its `count` is a multiple of the kernel table's `column_group`. */
#pragma once

#include "simd/platform.h"

enum { DV_TERM_ROWS = 4 };

typedef struct {
    const double *row[DV_TERM_ROWS];
    size_t count;
    bool continues; /* the next call will have as many, spaced as these are */
} dv_term_rows;

/* out = sums + the terms of each row in turn. With two terms a value, the second sums follow the
 * first. `out` may be `sums`. Only columns_spread reads `origins`. */
typedef void dv_terms_kernel(double *out, const double *sums, const dv_term_rows *rows,
                             const double *origins, size_t count);

/* The kernels that write results say whether all of them are finite. Those that are not may be
 * wrong: such a series takes the care that the statistic of one series has. */

/* From the sums of series of `length` values. */
typedef bool dv_finish_kernel(double *out, const double *sums, const double *origins, double length,
                              size_t count);

/* Sorts each series of `length` rows, and writes its taint. */
typedef void dv_sort_kernel(double *taints, double *rows, size_t length, size_t count);

typedef bool dv_between_kernel(double *out, const double *low, const double *high,
                               const double *taints, double fraction, size_t count);
