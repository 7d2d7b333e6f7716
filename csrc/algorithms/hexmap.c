/* Building a map, looking cells up in it, and its connected regions. */
#include "algorithms/hexmap.h"
#include "runtime/dispatch.h"

enum { MOST_SLOTS_A_CELL = 8 }; /* beyond this a hash table is the smaller */

void dv_hexmap_measure(dv_run *run, dv_hexmap *map, const int32_t *cells, dv_cell wrap)
{
    bool is_backwards = (llabs(wrap.q) >= llabs(wrap.r) ? wrap.q : wrap.r) < 0;
    map->wrap = is_backwards ? (dv_cell){-wrap.q, -wrap.r} : wrap;
    map->wraps = wrap.q != 0 || wrap.r != 0;

    dv_cell low = {INT64_MAX, INT64_MAX}, high = {INT64_MIN, INT64_MIN};
    for (size_t i = 0; i < map->count && dv_loop_goes_on(run, i, DV_HEXMAP_PASS_COST); i++) {
        memcpy(map->cells + 2 * i, cells + 2 * i, 2 * sizeof *cells);
        dv_cell cell = dv_hexmap_home(map, dv_cell_at(map->cells, i));
        low = (dv_cell){cell.q < low.q ? cell.q : low.q, cell.r < low.r ? cell.r : low.r};
        high = (dv_cell){cell.q > high.q ? cell.q : high.q, cell.r > high.r ? cell.r : high.r};
    }
    map->low = low.q > high.q ? (dv_cell){0, 0} : low;
    map->size =
        low.q > high.q ? (dv_cell){0, 0} : (dv_cell){high.q - low.q + 1, high.r - low.r + 1};

    double area = (double)map->size.q * (double)map->size.r;
    map->is_hashed = area > MOST_SLOTS_A_CELL * (double)map->count;
    map->slot_count = map->is_hashed ? 1 : (size_t)area;
    while (map->is_hashed && map->slot_count < 3 * map->count)
        map->slot_count *= 2;
}

static void clear_slots(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const dv_hexmap *map = context;
    memset(map->slots + begin, 0xFF, (end - begin) * sizeof *map->slots);
}

static void find_neighbors(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const dv_hexmap map = *(const dv_hexmap *)context;
    for (size_t i = begin; i < end; i++) {
        dv_cell cell = dv_hexmap_home(&map, dv_cell_at(map.cells, i));
        int64_t column = cell.q - map.low.q, row = cell.r - map.low.r, width = map.size.q;
        if (!map.is_hashed && column > 0 && column < width - 1 && row > 0 && row < map.size.r - 1) {
            const int32_t *slot = map.slots + row * width + column; /* with six around it */
            for (size_t side = 0; side < 6; side++)
                map.neighbors[6 * i + side] =
                    slot[DV_HEX_STEPS[side].r * width + DV_HEX_STEPS[side].q];
            continue;
        }
        for (size_t side = 0; side < 6; side++) {
            dv_cell next = {cell.q + DV_HEX_STEPS[side].q, cell.r + DV_HEX_STEPS[side].r};
            map.neighbors[6 * i + side] = dv_hexmap_find(&map, next);
        }
    }
}

int32_t dv_hexmap_link(dv_run *run, dv_hexmap *map)
{
    dv_parallel_for(run, clear_slots, map, map->slot_count, 0.5);
    for (size_t i = 0; i < map->count && dv_loop_goes_on(run, i, DV_HEXMAP_LINK_COST); i++) {
        int32_t *slot = dv_hexmap_slot(map, dv_cell_at(map->cells, i));
        if (*slot != DV_NO_CELL)
            return (int32_t)i;
        *slot = (int32_t)i;
    }
    dv_parallel_for(run, find_neighbors, map, map->count,
                    map->is_hashed ? 3 * DV_HEXMAP_LINK_COST : 10);
    return DV_NO_CELL;
}

void dv_hexmap_index(const dv_batch *batch)
{
    const dv_hexmap map = *(const dv_hexmap *)batch->params;
    static const double no_shear[2] = {0, 0};
    static const int32_t absent = DV_NO_CELL;
    int32_t cells[2 * DV_TILE];
    /* Without a shear, that kernel only narrows the cells and gives the verdicts. */
    dv_batch narrowing = *batch;
    narrowing.out[0] = cells;
    narrowing.params = no_shear;
    dv_kernels->hexgrid_shear(&narrowing);

    const int32_t *slots[DV_TILE];
    int64_t *out = batch->out[0];
    size_t count = batch->count;
    for (size_t i = 0; i < count; i++) {
        const int32_t *slot = dv_hexmap_slot(&map, dv_cell_at(cells, i));
        slots[i] = slot ? slot : &absent;
        dv_prefetch_line((uintptr_t)slot);
    }
    for (size_t i = 0; i < count; i++) /* apart, so that the waits for memory overlap */
        out[i] = *slots[i];
}

void dv_hexmap_neighbors(dv_run *run, int64_t *out, const dv_hexmap *map)
{
    for (size_t i = 0; i < map->count && dv_loop_goes_on(run, i, 6 * DV_HEXMAP_PASS_COST); i++) {
        for (size_t side = 0; side < 6; side++)
            out[6 * i + side] = map->neighbors[6 * i + side];
    }
}

/* Regions are a union-find forest in which no parent is higher than its child. */
DV_INLINE int64_t root_of(int64_t *parents, int64_t cell)
{
    while (parents[cell] != cell) {
        parents[cell] = parents[parents[cell]];
        cell = parents[cell];
    }
    return cell;
}

DV_INLINE void join_equals(dv_run *run, int64_t *parents, const dv_hexmap *map, const char *labels,
                           size_t size)
{
    for (size_t i = 0; i < map->count && dv_loop_goes_on(run, i, DV_HEXMAP_LINK_COST); i++) {
        int64_t root = parents[i] = (int64_t)i;
        for (size_t side = 0; side < 6; side++) {
            size_t next = (uint32_t)map->neighbors[6 * i + side]; /* an absent one is highest */
            if (next >= i || memcmp(labels + i * size, labels + next * size, size) != 0)
                continue;
            int64_t other = root_of(parents, (int64_t)next), lower = other < root ? other : root;
            parents[root] = lower;
            parents[other] = lower;
            root = lower;
        }
    }
}

void dv_hexmap_regions(dv_run *run, int64_t *out, const dv_hexmap *map, const char *labels,
                       size_t size)
{
    /* With a constant size, comparing two labels is one instruction. */
    if (size == 1)
        join_equals(run, out, map, labels, 1);
    else if (size == 4)
        join_equals(run, out, map, labels, 4);
    else if (size == 8)
        join_equals(run, out, map, labels, 8);
    else
        join_equals(run, out, map, labels, size);

    int64_t regions = 0;
    for (size_t i = 0; i < map->count && dv_loop_goes_on(run, i, DV_HEXMAP_PASS_COST); i++)
        out[i] = out[i] == (int64_t)i ? regions++ : out[out[i]];
}
