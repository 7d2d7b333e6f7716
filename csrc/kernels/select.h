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

/* Moves what is below `pivot` (or equal to it) to the front, and returns how much that is.
 * Lomuto's scheme, swapping every value so that there is no branch to mispredict. */
DV_INLINE size_t dv_partition(double *values, size_t count, double pivot, bool or_equal)
{
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        double x = values[i];
        values[i] = values[front];
        values[front] = x;
        front += or_equal ? x <= pivot : x < pivot;
    }
    return front;
}

/* The same without `or_equal`, and in another order. The limit is for working space. */
typedef size_t dv_partition_kernel(double *values, size_t count, double pivot);
enum { DV_MOST_PARTITIONED = 4096 };
