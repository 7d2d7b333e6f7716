/* What a block kernel is handed. It reduces a block of values to a partial result, and the runtime
 * merges those. */
#pragma once

#include "simd/platform.h"

/* Part of the results' definition: another size would round differently. */
enum { DV_BLOCK = 2048 };

/* A 128-bit two's complement integer. */
typedef struct {
    uint64_t low, high;
} dv_int128;

DV_INLINE dv_int128 dv_int128_add(dv_int128 a, dv_int128 b)
{
    uint64_t low = a.low + b.low;
    return (dv_int128){low, a.high + b.high + (low < a.low)};
}

typedef union {
    double sums[2];
    dv_int128 whole;
    /* The mean is origin + offset, kept apart so that a far origin costs the spread no digits.
     * `squares` sums the squared distances from the mean. */
    struct {
        double count, origin, offset, squares;
    } spread;
    struct {
        double low, high;
    } extent;
} dv_partial;

/* `count` is 1 to DV_BLOCK. `weights` is NULL, unless the fold was given some. */
typedef void dv_block_kernel(dv_partial *out, const double *values, const double *weights,
                             size_t count);
