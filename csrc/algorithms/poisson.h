/* The points of kernels/poisson.h that lie in a rectangle, by rows of cells. */
#pragma once

#include "kernels/poisson.h"
#include "runtime/parallel.h"

/* Up to this many cells from the origin, a point's place in cells is exact as a double. */
#define DV_POISSON_REACH 0x1p40

typedef struct {
    double low[2], high[2]; /* half-open */
    double side;            /* of a cell */
    uint64_t key, id_key;
    dv_cell_block cells; /* all that can have a point within the bounds */

    uint32_t *points; /* for each cell: 0, or a set top bit and its point's place within it */
    size_t *starts;   /* for each chunk of cells: the number of points before it */
    double *locations;
    int64_t *ids;
} dv_poisson;

enum { DV_POISSON_CHUNK = 1 << 14, DV_POISSON_COST = 30 /* of one cell */ };

/* Sets all but the arrays. False if the bounds are out of reach. */
bool dv_poisson_plan(dv_poisson *job, const double bounds[4], double radius, uint64_t seed);

/* Fills `points` and `starts`, and returns the number of points. */
size_t dv_poisson_solve(dv_run *run, dv_poisson *job);

/* Fills `locations`, with a Z of 0, and `ids`. */
void dv_poisson_list(dv_run *run, dv_poisson *job);
