/* A set of hex cells, and the searches over it. A cell's index is its row in `cells`. */
#pragma once

#include "algorithms/heap.h"
#include "kernels/batch.h"
#include "kernels/hexgrid.h"
#include "runtime/parallel.h"
#include "simd/hash.h"

enum { DV_NO_CELL = -1 };

typedef struct {
    size_t count;       /* at most INT32_MAX */
    int32_t *cells;     /* (q, r) pairs */
    int32_t *neighbors; /* six indices a cell */
    dv_cell low, size;  /* of the box around the cells */

    /* Indices. Where the cells fill enough of their box there is a slot for each place in it, row
     * by row. Otherwise this is a hash table with open addressing, at most a third full. */
    int32_t *slots;
    size_t slot_count;
    bool is_hashed;
} dv_hexmap;

/* Rough nanoseconds for each cell. */
enum { DV_HEXMAP_PASS_COST = 2, DV_HEXMAP_LINK_COST = 30, DV_HEXMAP_SEARCH_COST = 80 };

DV_INLINE dv_cell dv_cell_at(const int32_t *cells, size_t i)
{
    return (dv_cell){cells[2 * i], cells[2 * i + 1]};
}

/* The slot that holds a cell's index, or would. NULL outside the box. */
DV_INLINE int32_t *dv_hexmap_slot(const dv_hexmap *map, dv_cell cell)
{
    uint64_t column = (uint64_t)(cell.q - map->low.q), row = (uint64_t)(cell.r - map->low.r);
    if (column >= (uint64_t)map->size.q || row >= (uint64_t)map->size.r)
        return NULL;
    if (!map->is_hashed)
        return &map->slots[row * (uint64_t)map->size.q + column];
    /* Runs of 16 cells in a row stay side by side, so that neighbours share cache lines. The odd
     * stride takes a whole run past another, and in the end visits every slot. */
    for (uint64_t probe = dv_hash(0, row << 32 | column / 16) + column % 16;; probe += 17) {
        int32_t *slot = &map->slots[probe & (map->slot_count - 1)];
        if (*slot == DV_NO_CELL)
            return slot;
        dv_cell held = dv_cell_at(map->cells, (size_t)*slot);
        if (held.q == cell.q && held.r == cell.r)
            return slot;
    }
}

DV_INLINE int32_t dv_hexmap_find(const dv_hexmap *map, dv_cell cell)
{
    const int32_t *slot = dv_hexmap_slot(map, cell);
    return slot ? *slot : DV_NO_CELL;
}

/* hexmap.c */

/* Copies `count` cells into the map, and sets its box and its number of slots. */
void dv_hexmap_measure(dv_run *run, dv_hexmap *map, const int32_t *cells);

/* Fills the slots and the neighbours. Stops at the first cell that repeats an earlier one and
 * returns its index, or else DV_NO_CELL. */
int32_t dv_hexmap_link(dv_run *run, dv_hexmap *map);

/* A row kernel, with a map for `params`: cells to int64 indices, and whether they are int32. */
void dv_hexmap_index(const dv_batch *batch);

void dv_hexmap_neighbors(dv_run *run, int64_t *out, const dv_hexmap *map);

/* Numbers the connected sets of cells whose labels, of `size` bytes each, have the same bytes:
 * from 0, in the order of their lowest indices. */
void dv_hexmap_regions(dv_run *run, int64_t *out, const dv_hexmap *map, const char *labels,
                       size_t size);

/* hexmap_search.c: Dijkstra's algorithm, with costs that are paid on entering a cell */

typedef struct {
    const dv_hexmap *map;
    const double *cost;
    size_t cost_step; /* 0 if all cells share one cost, and otherwise 1 */

    double *totals; /* for each cell, or NULL; infinite where it is not reached */
    int32_t *from;  /* for each cell, or NULL; written only where it is reached */

    /* Working space, each with one entry more than there are cells. */
    dv_heap_entry *heap;
    uint8_t *open;
    size_t waiting; /* in the heap */
} dv_hex_search;

/* Returns the first cell whose cost is negative or NaN, or else DV_NO_CELL. */
int32_t dv_hex_search_begin(dv_run *run, dv_hex_search *search);

/* Adds a source, which is reached for nothing and from DV_NO_CELL. */
void dv_hex_search_seed(dv_hex_search *search, int32_t cell);

/* Leaves cells in the order of their totals, and then of their indices, until `goal` is reached or
 * none is left. Says whether it was reached. The goal may be DV_NO_CELL. */
bool dv_hex_search_spread(dv_run *run, dv_hex_search *search, int32_t goal);

/* Counts the cells on the way to one that was reached. */
size_t dv_hex_search_length(dv_run *run, const dv_hex_search *search, int32_t end);

/* Writes those `length` cells, from the source on. */
void dv_hex_search_trace(dv_run *run, int32_t *out, const dv_hex_search *search, int32_t end,
                         size_t length);

/* hexmap_sight.c */

typedef struct {
    uint8_t *visible;
    const int32_t *starts, *ends;
    size_t start_step, end_step; /* 0 if all lines share one cell, and otherwise 1 */
    size_t count;
    const dv_hexmap *map;
    const uint8_t *blocked; /* for each of its cells */
} dv_hex_sight;

/* The most that one of the lines can cost. */
double dv_hex_sight_cost(const dv_hex_sight *sight);

/* A line is clear unless a blocked cell lies strictly between its ends. Where it runs exactly
 * between two cells it takes the one with the greater q, or if they share that the greater r. */
void dv_hex_sight_trace(dv_run *run, dv_hex_sight *sight, double cost);
