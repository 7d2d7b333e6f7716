/* The plants of one species that kernels/darts.h puts in a rectangle. Blocks of cells are fixed in
 * the world and come row by row, so any rectangle has its plants in the order of any other. */
#pragma once

#include "kernels/darts.h"
#include "runtime/parallel.h"

enum { DV_DART_BLOCK = 128 }; /* cells along a side; it decides the order of the plants */

/* A row of doubles. The draw is uniform in [0, 1), to be held against a density. */
typedef struct {
    double x, y, yaw, scale, draw;
} dv_plant;

typedef struct {
    dv_plant *plants;
    int64_t *ids;
    size_t count;
} dv_plant_list;

typedef struct {
    dv_darts darts;
    double side;            /* of a cell */
    double least, most;     /* scale */
    double low[2], high[2]; /* half-open */
    dv_cell_block cells;    /* all that can have a plant within the bounds */
    dv_cell_block blocks;   /* all that have any of those */
} dv_species;

/* `halves` are as in dv_footprint_sizes, and positive. False if the bounds are out of reach. */
bool dv_plan_species(dv_species *species, const double bounds[4], const double halves[2],
                     const double scales[2], uint64_t key);

/* Fills an empty list for each of `count` blocks from `first` on. The caller frees their arrays. */
void dv_grow_blocks(dv_run *run, dv_plant_list *lists, const dv_species *species, size_t first,
                    size_t count);
