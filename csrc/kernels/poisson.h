/* Minimum-distance scatter that does not depend on where it is looked at.
 *
 * The plane is cut into cells whose diagonal is the radius, so that each holds at most one point.
 * In each round every cell proposes a point with a priority, both hashed from the seed, the round
 * and the cell. A proposal that keeps its distance from all points so far is accepted, unless such
 * a proposal within the radius has at least its priority. A round looks four cells far, so any
 * block of cells can be worked out exactly, from itself and a margin of four cells a round. */
#pragma once

#include "simd/platform.h"

enum {
    DV_POISSON_ROUNDS = 8,
    DV_POISSON_MARGIN = 4 * DV_POISSON_ROUNDS,
    DV_POISSON_BITS = 12, /* a point lies on one of 2^12 steps along each side of its cell */
    DV_POISSON_STEPS = 1 << DV_POISSON_BITS,
};

/* Cells from (x, y) on. */
typedef struct {
    int64_t x, y;
    size_t columns, rows;
} dv_cell_block;

/* A place is X and Y in steps from the margin's corner, in the low and the high half of a word.
 * They wrap around every 16 cells, which is far enough for neighbours. */
DV_INLINE uint32_t dv_poisson_corner(size_t column, size_t row)
{
    return (uint32_t)(column % 16 | row % 16 << 16) << DV_POISSON_BITS;
}

/* The bits of a place that say where in its cell it is. */
#define DV_POISSON_WITHIN ((DV_POISSON_STEPS - 1) * 0x10001u)

/* A cell without a point holds its corner with this bit flipped: eight cells off, out of reach. */
#define DV_POISSON_VACANT 0x8000u

/* Three planes over a block and its margins, with the kernel table's `padding` after each row. */
typedef struct {
    uint32_t *accepted, *proposed; /* places */
    uint32_t *priority;
    size_t stride;
} dv_poisson_planes;

/* Leaves the block's points in planes->accepted. */
typedef void dv_poisson_kernel(const dv_poisson_planes *planes, const dv_cell_block *block,
                               uint64_t key);
