/* Cheapest routes. An item of the heap is a cell, with its owner in the upper half. */
#include "algorithms/hexmap.h"

DV_INLINE int32_t cell_of(dv_heap_entry entry) { return (int32_t)(entry.item & INT32_MAX); }
DV_INLINE int64_t owner_of(dv_heap_entry entry) { return entry.item >> 32; }

/* Shifted by one, so that DV_NO_CELL has a flag too, which is never set. */
DV_INLINE uint8_t *open_flags(const dv_hex_search *search) { return search->open + 1; }

DV_INLINE void arrive(dv_hex_search *search, int32_t cell, int32_t from, int64_t owner,
                      double total)
{
    if (search->totals)
        search->totals[cell] = total;
    if (search->from)
        search->from[cell] = from;
    if (search->owners)
        search->owners[cell] = owner;
    dv_heap_add(search->heap, ++search->waiting, dv_heap_entry_of(total, owner << 32 | cell));
}

int64_t dv_hex_search_begin(dv_run *run, dv_hex_search *shared)
{
    shared->waiting = 0;
    const dv_hex_search search = *shared;
    size_t count = search.map->count, costs = search.cost_step ? search.cost_step * count : 1;
    for (size_t i = 0; i < costs && dv_loop_goes_on(run, i, DV_HEXMAP_PASS_COST); i++) {
        if (!(search.cost[i] >= 0))
            return (int64_t)i;
    }
    uint8_t *open = open_flags(&search);
    open[DV_NO_CELL] = false;
    for (size_t i = 0; i < count && dv_loop_goes_on(run, i, DV_HEXMAP_PASS_COST); i++) {
        open[i] = true;
        if (search.totals)
            search.totals[i] = INFINITY;
        if (search.owners)
            search.owners[i] = -1;
    }
    return -1;
}

void dv_hex_search_seed(dv_hex_search *search, int32_t cell, int32_t owner)
{
    uint8_t *open = open_flags(search);
    if (open[cell])
        arrive(search, cell, DV_NO_CELL, search->owners ? owner : 0, 0);
    open[cell] = false;
}

/* A cell costs the same from every side, so the first neighbour to be left gives it its final
 * total. Each cell thus enters the heap once, and no key ever has to be lowered. */
static bool spread_by_cells(dv_run *run, dv_hex_search search, int32_t goal)
{
    const int32_t *neighbors = search.map->neighbors;
    uint8_t *open = open_flags(&search);
    for (size_t turn = 0; search.waiting && dv_loop_goes_on(run, turn, DV_HEXMAP_SEARCH_COST);
         turn++) {
        dv_heap_entry here = search.heap[1];
        double so_far = dv_heap_key(here);

        int32_t fresh[6];
        size_t count = 0;
        for (size_t side = 0; side < 6; side++) {
            int32_t next = neighbors[6 * (size_t)cell_of(here) + side];
            fresh[count] = next;
            count += open[next];
            open[next] = false;
        }
        dv_heap_drop_first(search.heap, search.waiting--);

        for (size_t i = 0; i < count; i++) {
            double total = so_far + search.cost[(size_t)fresh[i] * search.cost_step];
            if (total < INFINITY)
                arrive(&search, fresh[i], cell_of(here), owner_of(here), total);
            if (fresh[i] == goal)
                return total < INFINITY;
        }
    }
    return false;
}

/* A cell enters the heap again for each better way to it, and is closed when the best comes out. */
static bool spread_by_edges(dv_run *run, dv_hex_search search, int32_t goal)
{
    const int32_t *neighbors = search.map->neighbors;
    uint8_t *open = open_flags(&search);
    for (size_t turn = 0; search.waiting && dv_loop_goes_on(run, turn, DV_HEXMAP_SEARCH_COST);
         turn++) {
        dv_heap_entry here = search.heap[1];
        dv_heap_drop_first(search.heap, search.waiting--);
        int32_t cell = cell_of(here);
        int64_t owner = owner_of(here);
        double so_far = dv_heap_key(here);
        if (so_far > search.totals[cell] || (search.owners && owner > search.owners[cell]))
            continue;
        if (cell == goal)
            return true;
        open[cell] = false;

        for (size_t edge = 6 * (size_t)cell; edge < 6 * (size_t)cell + 6; edge++) {
            int32_t next = neighbors[edge];
            if (!open[next])
                continue;
            double total = so_far + search.cost[edge], known = search.totals[next];
            if (total < known || (total == known && search.owners && owner < search.owners[next]))
                arrive(&search, next, cell, owner, total);
        }
    }
    return false;
}

/* The searches work on a copy, which the flags cannot alias. */
bool dv_hex_search_spread(dv_run *run, dv_hex_search *search, int32_t goal)
{
    if (goal != DV_NO_CELL && !open_flags(search)[goal])
        return true; /* it is a source */
    return search->cost_step == 6 ? spread_by_edges(run, *search, goal)
                                  : spread_by_cells(run, *search, goal);
}

size_t dv_hex_search_length(dv_run *run, const dv_hex_search *search, int32_t end)
{
    size_t length = 0;
    for (; end != DV_NO_CELL && dv_loop_goes_on(run, length, DV_HEXMAP_LINK_COST); length++)
        end = search->from[end];
    return length;
}

void dv_hex_search_trace(dv_run *run, int32_t *out, const dv_hex_search *search, int32_t end,
                         size_t length)
{
    for (size_t i = 0; i < length && dv_loop_goes_on(run, i, DV_HEXMAP_LINK_COST); i++) {
        memcpy(out + 2 * (length - 1 - i), search->map->cells + 2 * (size_t)end, 2 * sizeof *out);
        end = search->from[end];
    }
}
