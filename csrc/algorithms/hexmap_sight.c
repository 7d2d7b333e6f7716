/* Line of sight, in integers, so that it is the same in both directions and anywhere on a map. */
#include "algorithms/hexmap.h"

enum { STEP_COST = 2, HASHED_STEP_COST = 20 };

/* Each step of a line moves by one along whichever of q, r and q + r changes most. Its cell after
 * i steps is start + i forward + k aside, where k is i drift / steps, with halves rounded up. So a
 * tie goes the way of `aside`. */
typedef struct {
    dv_cell start, forward, aside;
    dv_cell dual; /* its dot product with an offset from the start is i */
    int64_t steps, drift;
} sight_line;

DV_INLINE int64_t dot(dv_cell a, dv_cell b) { return a.q * b.q + a.r * b.r; }

DV_INLINE dv_cell between(dv_cell from, dv_cell to)
{
    return (dv_cell){to.q - from.q, to.r - from.r};
}

DV_INLINE sight_line line_between(dv_cell start, dv_cell end)
{
    dv_cell way = between(start, end);
    int64_t q = llabs(way.q), r = llabs(way.r), sum = llabs(way.q + way.r);
    if (q >= r && q >= sum) {
        int64_t sign = way.q < 0 ? -1 : 1;
        return (sight_line){start, {sign, 0}, {0, 1}, {sign, 0}, q, way.r};
    }
    int64_t sign = way.r < 0 ? -1 : 1;
    if (r >= sum)
        return (sight_line){start, {0, sign}, {1, 0}, {0, sign}, r, way.q};
    return (sight_line){start, {0, sign}, {1, -1}, {sign, sign}, sum, way.q};
}

/* The cell after i steps, and what is left of dividing 2 i drift + steps by 2 steps. That product
 * may need 67 bits. So doubles give the quotient to within one, and the remainder, which is small,
 * comes right in arithmetic that wraps around. */
DV_INLINE dv_cell cell_after(const sight_line *line, int64_t i, int64_t *remainder)
{
    int64_t steps = line->steps;
    int64_t k = (int64_t)((double)i * (double)line->drift / (double)steps);
    uint64_t excess = (uint64_t)i * (uint64_t)line->drift - (uint64_t)k * (uint64_t)steps;
    int64_t rest = 2 * (int64_t)excess + steps;
    int64_t carry = (rest >= 2 * steps) - (rest < 0);
    *remainder = rest - carry * 2 * steps;
    k += carry;
    return (dv_cell){line->start.q + i * line->forward.q + k * line->aside.q,
                     line->start.r + i * line->forward.r + k * line->aside.r};
}

/* Looks up the line's cells after `first` to `last` steps. */
DV_INLINE bool walk_is_clear(const dv_hexmap *map, const uint8_t *blocked, const sight_line *line,
                             int64_t first, int64_t last)
{
    int64_t rest, whole = 2 * line->steps, gain = 2 * line->drift;
    dv_cell at = cell_after(line, first, &rest), aside = line->aside;
    if (gain < 0) { /* mirrored, so that the remainder only ever grows */
        gain = -gain, rest = whole - 1 - rest;
        aside = (dv_cell){-aside.q, -aside.r};
    }
    for (int64_t i = first; i <= last; i++) {
        int32_t index = dv_hexmap_find(map, at);
        if (index != DV_NO_CELL && blocked[index])
            return false;
        rest += gain;
        int64_t carry = -(int64_t)(rest >= whole);
        rest -= whole & carry;
        at.q += line->forward.q + (aside.q & carry);
        at.r += line->forward.r + (aside.r & carry);
    }
    return true;
}

/* For a line with more cells than the map has: asks of each blocked cell whether it is on it. */
static bool scan_is_clear(const dv_hexmap *map, const uint8_t *blocked, sight_line line)
{
    for (size_t index = 0; index < map->count; index++) {
        if (!blocked[index])
            continue;
        dv_cell cell = dv_cell_at(map->cells, index);
        int64_t i = dot(line.dual, between(line.start, cell)), rest;
        if (i <= 0 || i >= line.steps)
            continue;
        dv_cell crossed = cell_after(&line, i, &rest);
        if (crossed.q == cell.q && crossed.r == cell.r)
            return false;
    }
    return true;
}

DV_INLINE bool is_clear(const dv_hexmap *map, const uint8_t *blocked, dv_cell start, dv_cell end)
{
    sight_line line = line_between(start, end);
    /* Only the steps between two corners of the map's box can meet a cell. */
    int64_t at_low = dot(line.dual, between(start, map->low));
    int64_t at_high = at_low + dot(line.dual, map->size);
    int64_t first = at_low < at_high ? at_low : at_high, last = at_low + at_high - first;
    first = first > 1 ? first : 1;
    last = last < line.steps - 1 ? last : line.steps - 1;
    if (first > last)
        return true;
    if (last - first > (int64_t)map->count)
        return scan_is_clear(map, blocked, line);
    return walk_is_clear(map, blocked, &line, first, last);
}

static void trace_lines(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const dv_hex_sight sight = *(const dv_hex_sight *)context;
    const dv_hexmap map = *sight.map;
    for (size_t i = begin; i < end; i++)
        sight.visible[i] =
            is_clear(&map, sight.blocked, dv_cell_at(sight.starts, i * sight.start_step),
                     dv_cell_at(sight.ends, i * sight.end_step));
}

double dv_hex_sight_cost(const dv_hex_sight *sight)
{
    const dv_hexmap *map = sight->map;
    double most = fmin((double)(map->size.q + map->size.r), (double)map->count);
    int64_t longest = 0;
    for (size_t i = 0; i < sight->count && (double)longest < most; i++) {
        dv_cell way = between(dv_cell_at(sight->starts, i * sight->start_step),
                              dv_cell_at(sight->ends, i * sight->end_step));
        int64_t steps = (llabs(way.q) + llabs(way.r) + llabs(way.q + way.r)) / 2;
        longest = steps > longest ? steps : longest;
    }
    return 10 + fmin((double)longest, most) * (map->is_hashed ? HASHED_STEP_COST : STEP_COST);
}

void dv_hex_sight_trace(dv_run *run, dv_hex_sight *sight, double cost)
{
    dv_parallel_for(run, trace_lines, sight, sight->count, cost);
}
