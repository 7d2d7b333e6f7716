/* A set of hex cells, and the searches over it. A cell's index is its row in `cells`. */
#pragma once

#include "algorithms/heap.h"
#include "algorithms/hexline.h"
#include "runtime/parallel.h"
#include "simd/hash.h"

enum {
    DV_NO_CELL = -1,
    DV_LONGEST_WRAP = 1 << 24, /* so that its products with cells fit int64 */
};

typedef struct {
    size_t count;       /* at most INT32_MAX */
    int32_t *cells;     /* (q, r) pairs */
    int32_t *neighbors; /* six indices a cell */
    dv_cell low, size;  /* of the box around the cells' homes */

    /* The step at which the map repeats, with its longer part positive; or zeros. */
    dv_cell wrap;
    bool wraps;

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

DV_INLINE int64_t dv_floor_divide(int64_t number, int64_t positive)
{
    return number / positive - (number % positive < 0);
}

/* Of a cell's copies on a map that wraps, the one by which it is filed. */
DV_INLINE dv_cell dv_hexmap_home(const dv_hexmap *map, dv_cell cell)
{
    if (!map->wraps)
        return cell;
    bool by_q = llabs(map->wrap.q) >= llabs(map->wrap.r);
    int64_t along = by_q ? cell.q : cell.r, period = by_q ? map->wrap.q : map->wrap.r;
    if (along >= 0 && along < period)
        return cell;
    return dv_cell_advance(cell, map->wrap, -dv_floor_divide(along, period));
}

/* The slot that holds a cell's index, or would. NULL outside the box. */
DV_INLINE int32_t *dv_hexmap_slot(const dv_hexmap *map, dv_cell cell)
{
    cell = dv_hexmap_home(map, cell);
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
        dv_cell held = dv_hexmap_home(map, dv_cell_at(map->cells, (size_t)*slot));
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

/* Copies `count` cells into the map, and sets its wrap, its box and its number of slots. */
void dv_hexmap_measure(dv_run *run, dv_hexmap *map, const int32_t *cells, dv_cell wrap);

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

/* hexmap_search.c: Dijkstra's algorithm */

typedef struct {
    const dv_hexmap *map;
    const double *cost;
    size_t cost_step; /* 0 or 1 for the cost of entering any cell or each; 6 for those of leaving */

    /* For each cell, or NULL. With costs of leaving, there must be totals. */
    double *totals;  /* infinite where it is not reached */
    int32_t *from;   /* written only where it is reached */
    int64_t *owners; /* the source that reaches it, or -1 */

    /* Working space. */
    dv_heap_entry *heap; /* dv_hex_search_room entries */
    uint8_t *open;       /* one more than there are cells */
    size_t waiting;      /* in the heap */
} dv_hex_search;

/* Each cell can be a source. With costs of leaving, each edge can then lower one total. */
DV_INLINE double dv_hex_search_room(const dv_hex_search *search)
{
    return (search->cost_step == 6 ? 4 : 1) * (double)search->map->count + 1;
}

/* Returns the place of the first cost that is negative or NaN, or else -1. */
int64_t dv_hex_search_begin(dv_run *run, dv_hex_search *search);

/* Adds a source, which is reached for nothing and from DV_NO_CELL. It keeps its own cell. */
void dv_hex_search_seed(dv_hex_search *search, int32_t cell, int32_t owner);

/* Leaves cells in the order of their totals, their owners and their indices, until `goal` is
 * reached or none is left. Says whether it was reached. The goal may be DV_NO_CELL. */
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
    const double *heights;  /* the same, or NULL */
    double eye;             /* above the heights of a line's ends, which must then be in the map */
} dv_hex_sight;

/* The most that one of the lines can cost. */
double dv_hex_sight_cost(const dv_hex_sight *sight);

/* A line is clear unless a cell strictly between its ends is blocked, or is higher than the line.
 * Where it runs exactly between two cells it takes the one with the greater q, or if they share
 * that the greater r. On a map that wraps it takes the shorter way, or either if they are equal. */
void dv_hex_sight_trace(dv_run *run, dv_hex_sight *sight, double cost);

/* hexmap_outline.c: the loops of edges that have a cell on one side only */

size_t dv_hexmap_count_rim(dv_run *run, const dv_hexmap *map);

/* Writes a corner, as fractional (q, r), for each of those edges, and for each loop where its
 * corners end. Returns the number of loops. `walked` is working space, with a byte for each cell.
 */
size_t dv_hexmap_outline(dv_run *run, double *corners, int64_t *ends, const dv_hexmap *map,
                         uint8_t *walked);
