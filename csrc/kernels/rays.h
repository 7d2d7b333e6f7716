/* Rays against a heightfield, and the pyramid that lets them skip most of it. */
#pragma once

#include "kernels/heightfield.h"

/* More than a few roundings do to a number, as a share of it. */
#define DV_RAY_ROUNDING 0x1p-50

/* No ground in a block of cells is lower or higher than this. Of holes alone, low > high. */
typedef struct {
    double low, high;
} dv_height_range;

/* Minimum and maximum mipmaps (Tevs, Ihrke and Seidel 2008). A level has the range of each block of
 * `side` by `side` cells, row by row, for a side of 2, 4, 8 and so on. The ranges of single cells
 * are read off the heights. */
typedef struct {
    dv_heightfield field;
    const dv_height_range *ranges;
    size_t top;       /* the side at which one block covers all */
    double rise;      /* no cell's corners differ by more */
    double area, rim; /* the coefficients of dv_level_start */
} dv_pyramid;

/* Where a level starts in the ranges, coarsest first; a side of 1 gives their number. It is a
 * formula, at the price of small gaps, so that lanes on different levels need no table. */
DV_INLINE size_t dv_level_start(const dv_pyramid *pyramid, size_t side)
{
    return (size_t)((pyramid->area / (double)side + pyramid->rim) / (double)side);
}
