/* Straight lines of hex cells, in integers, so that they are the same in both directions and
 * anywhere on a map. */
#pragma once

#include "kernels/batch.h"
#include "kernels/hexgrid.h"

#include <stdlib.h>

/* Each step of a line moves by one along whichever of q, r and q + r changes most. Its cell after
 * i steps is start + i forward + k aside, where k is i drift / steps, with halves rounded up. So a
 * tie goes the way of `aside`. */
typedef struct {
    dv_cell start, forward, aside;
    dv_cell dual; /* its dot product with an offset from the start is i */
    int64_t steps, drift;
} dv_hex_line;

DV_INLINE dv_cell dv_cell_between(dv_cell from, dv_cell to)
{
    return (dv_cell){to.q - from.q, to.r - from.r};
}

DV_INLINE dv_cell dv_cell_advance(dv_cell from, dv_cell step, int64_t times)
{
    return (dv_cell){from.q + times * step.q, from.r + times * step.r};
}

DV_INLINE dv_hex_line dv_hex_line_along(dv_cell start, dv_cell way)
{
    int64_t q = llabs(way.q), r = llabs(way.r), sum = llabs(way.q + way.r);
    if (q >= r && q >= sum) {
        int64_t sign = way.q < 0 ? -1 : 1;
        return (dv_hex_line){start, {sign, 0}, {0, 1}, {sign, 0}, q, way.r};
    }
    int64_t sign = way.r < 0 ? -1 : 1;
    if (r >= sum)
        return (dv_hex_line){start, {0, sign}, {1, 0}, {0, sign}, r, way.q};
    return (dv_hex_line){start, {0, sign}, {1, -1}, {sign, sign}, sum, way.q};
}

/* The cell after i steps, and what is left of dividing 2 i drift + steps by 2 steps. That product
 * may need 67 bits. So doubles give the quotient to within one, and the remainder, which is small,
 * comes right in arithmetic that wraps around. The line must have a step. */
DV_INLINE dv_cell dv_hex_line_cell(const dv_hex_line *line, int64_t i, int64_t *remainder)
{
    int64_t steps = line->steps;
    int64_t k = (int64_t)((double)i * (double)line->drift / (double)steps);
    uint64_t excess = (uint64_t)i * (uint64_t)line->drift - (uint64_t)k * (uint64_t)steps;
    int64_t rest = 2 * (int64_t)excess + steps;
    int64_t carry = (rest >= 2 * steps) - (rest < 0);
    *remainder = rest - carry * 2 * steps;
    return dv_cell_advance(dv_cell_advance(line->start, line->forward, i), line->aside, k + carry);
}

/* The number of steps at which a line is exactly between two cells. */
int64_t dv_hex_line_ties(const dv_hex_line *line);

/* A row kernel, with a line that has ties for `params`: generates its cells, with both of each tie.
 * They are 1 + steps + ties. */
void dv_hex_line_both_sides(const dv_batch *batch);
