/* What the statistics kernels make of one block of a series. */
#pragma once

#include "simd/platform.h"

/* Part of the results' definition: other sizes would round differently. */
enum { DV_BLOCK = 2048, DV_ACCUMULATORS = 16 };

/* So is this: the accumulators are added up as the leaves of a balanced tree, in this order. */
static const uint8_t DV_JOIN_ORDER[] = {0, 4, 8, 12, 2, 6, 10, 14, 1, 5, 9, 13, 3, 7, 11, 15};

/* A sum of products this small may have lost digits to underflow. So may a spread, unless its
 * values are too large to differ by so little. */
#define DV_FAINT 1e-280
#define DV_FAINT_ORIGIN 1e-100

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
} dv_tally;

/* `count` is 1 to DV_BLOCK. Only stats_weighted reads `weights`. */
typedef void dv_tally_kernel(dv_tally *out, const double *values, const double *weights,
                             size_t count);

/* x becomes (low + t (high - low)) out_scale, where t = (x in_scale - origin) / span.
 * The scales are 1, or powers of two that keep the differences from overflowing. */
typedef struct {
    double in_scale, origin, span;
    double out_scale, low, high;
} dv_remap;

/* A usable weight w becomes w scale / total. */
typedef struct {
    double scale, total;
} dv_shares;
