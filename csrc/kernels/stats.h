/* What the statistics share with their kernels. */
#pragma once

#include "kernels/block.h"

/* Part of the results' definition, as others would round differently. Value i of a block goes to
 * accumulator i mod 16, and those are added up as the leaves of a balanced tree, in this order. */
enum { DV_ACCUMULATORS = 16 };
static const uint8_t DV_JOIN_ORDER[] = {0, 4, 8, 12, 2, 6, 10, 14, 1, 5, 9, 13, 3, 7, 11, 15};

/* A sum of products this small may have lost digits to underflow. So may a spread, unless its
 * values are too large to differ by so little. */
#define DV_UNDERFLOW_SUM 1e-280
#define DV_UNDERFLOW_ORIGIN 1e-100

/* Of a block, from the sums of its values' gaps from `origin`, and of their squares. */
DV_INLINE dv_partial dv_spread_of(size_t count, double origin, double gaps, double squares)
{
    double offset = gaps / (int)count;
    return (dv_partial){.spread = {(int)count, origin, offset, squares - gaps * offset}};
}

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
