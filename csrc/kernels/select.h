/* The filters behind medians and percentiles; algorithms/select.c says how they are used. */
#pragma once

#include "simd/platform.h"

/* What the filters have set aside. They add to it. */
typedef struct {
    size_t below, at_low, at_high, nans;
} dv_sifted;

/* Each copies some of `values` to `kept`, and returns how many. `kept` has room for
 * all of them, and may be `values`. */
typedef size_t dv_sift_kernel(double *kept, dv_sifted *sifted, const double *values, size_t count,
                              double low, double high);
typedef size_t dv_sift_floats_kernel(double *kept, dv_sifted *sifted, const float *values,
                                     size_t count, double low, double high);

/* How many values lie in [low, high]. */
typedef size_t dv_count_kernel(const double *values, size_t count, double low, double high);
