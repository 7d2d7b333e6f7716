/* Cheapest routes. A cell costs the same from every side, so the first neighbour to be left gives
 * it its final total. Each cell thus enters the heap once, and no key ever has to be lowered. */
#include "algorithms/hexmap.h"

/* Shifted by one, so that DV_NO_CELL has a flag too, which is never set. */
DV_INLINE uint8_t *open_flags(const dv_hex_search *search) { return search->open + 1; }

DV_INLINE void arrive(dv_hex_search *search, int32_t cell, int32_t from, double total)
{
    if (search->totals)
        search->totals[cell] = total;
    if (search->from)
        search->from[cell] = from;
    dv_heap_add(search->heap, ++search->waiting, dv_heap_entry_of(total, cell));
}

int32_t dv_hex_search_begin(dv_run *run, dv_hex_search *shared)
{
    shared->waiting = 0;
    const dv_hex_search search = *shared;
    uint8_t *open = open_flags(&search);
    open[DV_NO_CELL] = false;
    for (size_t i = 0, count = search.map->count;
         i < count && dv_loop_goes_on(run, i, DV_HEXMAP_PASS_COST); i++) {
        if (!(search.cost[i * search.cost_step] >= 0))
            return (int32_t)i;
        open[i] = true;
        if (search.totals)
            search.totals[i] = INFINITY;
    }
    return DV_NO_CELL;
}

void dv_hex_search_seed(dv_hex_search *search, int32_t cell)
{
    uint8_t *open = open_flags(search);
    if (open[cell])
        arrive(search, cell, DV_NO_CELL, 0);
    open[cell] = false;
}

bool dv_hex_search_spread(dv_run *run, dv_hex_search *shared, int32_t goal)
{
    dv_hex_search search = *shared; /* a copy, which the flags cannot alias */
    const int32_t *neighbors = search.map->neighbors;
    uint8_t *open = open_flags(&search);
    if (goal != DV_NO_CELL && !open[goal])
        return true; /* it is a source */

    for (size_t turn = 0; search.waiting && dv_loop_goes_on(run, turn, DV_HEXMAP_SEARCH_COST);
         turn++) {
        dv_heap_entry here = search.heap[1];
        double so_far = dv_heap_key(here);

        int32_t fresh[6];
        size_t count = 0;
        for (size_t side = 0; side < 6; side++) {
            int32_t next = neighbors[6 * (size_t)here.item + side];
            fresh[count] = next;
            count += open[next];
            open[next] = false;
        }
        dv_heap_drop_first(search.heap, search.waiting--);

        for (size_t i = 0; i < count; i++) {
            double total = so_far + search.cost[(size_t)fresh[i] * search.cost_step];
            if (total < INFINITY)
                arrive(&search, fresh[i], (int32_t)here.item, total);
            if (fresh[i] == goal)
                return total < INFINITY;
        }
    }
    return false;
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
