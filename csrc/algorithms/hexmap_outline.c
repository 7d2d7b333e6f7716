/* Three cells meet at a corner, so a loop never touches itself or another. */
#include "algorithms/hexmap.h"

size_t dv_hexmap_count_rim(dv_run *run, const dv_hexmap *map)
{
    size_t edges = 0;
    for (size_t i = 0; i < 6 * map->count && dv_loop_goes_on(run, i, DV_HEXMAP_PASS_COST); i++)
        edges += map->neighbors[i] == DV_NO_CELL;
    return edges;
}

/* From that side of a cell, round from X towards Y. Returns the number of corners. */
static size_t walk_loop(dv_run *run, double *corners, const dv_hexmap *map, uint8_t *walked,
                        size_t cell, size_t side)
{
    size_t count = 0;
    while (!(walked[cell] >> side & 1) && dv_loop_goes_on(run, count + 1, DV_HEXMAP_LINK_COST)) {
        walked[cell] |= (uint8_t)(1 << side);
        size_t onward = (side + 5) % 6;
        /* In thirds, so that a corner has the same bits from each of its cells. */
        dv_cell thirds = dv_cell_advance(DV_HEX_STEPS[side], dv_cell_at(map->cells, cell), 3);
        corners[2 * count] = (double)(thirds.q + DV_HEX_STEPS[onward].q) / 3;
        corners[2 * count + 1] = (double)(thirds.r + DV_HEX_STEPS[onward].r) / 3;
        count++;

        int32_t next = map->neighbors[6 * cell + onward];
        if (next == DV_NO_CELL)
            side = onward;
        else
            cell = (size_t)next, side = (side + 1) % 6;
    }
    return count;
}

size_t dv_hexmap_outline(dv_run *run, double *corners, int64_t *ends, const dv_hexmap *map,
                         uint8_t *walked)
{
    size_t count = 0, loops = 0;
    memset(walked, 0, map->count);
    for (size_t i = 0; i < 6 * map->count && dv_loop_goes_on(run, i, DV_HEXMAP_PASS_COST); i++) {
        if (map->neighbors[i] == DV_NO_CELL && !(walked[i / 6] >> i % 6 & 1)) {
            count += walk_loop(run, corners + 2 * count, map, walked, i / 6, i % 6);
            ends[loops++] = (int64_t)count;
        }
    }
    return loops;
}
