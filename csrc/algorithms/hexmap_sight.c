/* Line of sight, which is the same in both directions. */
#include "algorithms/hexmap.h"

enum { STEP_COST = 2, HASHED_STEP_COST = 20 };

typedef struct {
    dv_hex_line cells;
    double start_height, end_height; /* of the eyes */
} sight_line;

DV_INLINE int64_t dot(dv_cell a, dv_cell b) { return a.q * b.q + a.r * b.r; }

/* Twice the dot product in the world, where q and r are 60 degrees apart. */
DV_INLINE int64_t world_dot(dv_cell a, dv_cell b)
{
    return dot(a, (dv_cell){2 * b.q + b.r, b.q + 2 * b.r});
}

/* The shortest of a way's copies. Of two that are as short, the one further against the wrap. */
DV_INLINE dv_cell shortest(const dv_hexmap *map, dv_cell way)
{
    int64_t square = world_dot(map->wrap, map->wrap);
    int64_t laps = dv_floor_divide(2 * world_dot(way, map->wrap) + square, 2 * square);
    return dv_cell_advance(way, map->wrap, -laps);
}

/* Of the cell after i steps. Reversing a line only swaps the two terms of the sum, and on level
 * ground both are exactly 0. */
DV_INLINE bool hides(const dv_hex_sight *sight, const sight_line *line, size_t index, int64_t i)
{
    if (sight->blocked[index] || !sight->heights)
        return sight->blocked[index];
    double height = sight->heights[index], to_go = (double)(line->cells.steps - i);
    return (height - line->start_height) * to_go + (height - line->end_height) * (double)i > 0;
}

/* Looks up the line's cells after `first` to `last` steps. */
DV_INLINE bool walk_is_clear(const dv_hex_sight *sight, const sight_line *line, int64_t first,
                             int64_t last)
{
    int64_t rest, whole = 2 * line->cells.steps, gain = 2 * line->cells.drift;
    dv_cell at = dv_hex_line_cell(&line->cells, first, &rest), aside = line->cells.aside;
    if (gain < 0) { /* mirrored, so that the remainder only ever grows */
        gain = -gain, rest = whole - 1 - rest;
        aside = (dv_cell){-aside.q, -aside.r};
    }
    for (int64_t i = first; i <= last; i++) {
        int32_t index = dv_hexmap_find(sight->map, at);
        if (index != DV_NO_CELL && hides(sight, line, (size_t)index, i))
            return false;
        rest += gain;
        int64_t carry = -(int64_t)(rest >= whole);
        rest -= whole & carry;
        at.q += line->cells.forward.q + (aside.q & carry);
        at.r += line->cells.forward.r + (aside.r & carry);
    }
    return true;
}

/* The steps after which a line is at that offset from its start, or 0 if it never is on its way. */
static int64_t step_at(const dv_hex_line *line, dv_cell offset)
{
    int64_t i = dot(line->dual, offset), rest;
    if (i <= 0 || i >= line->steps)
        return 0;
    dv_cell crossed = dv_cell_between(line->start, dv_hex_line_cell(line, i, &rest));
    return crossed.q == offset.q && crossed.r == offset.r ? i : 0;
}

/* For a line with more cells than the map has: asks of each cell whether it is on it. A line goes
 * at most half way round, so only a cell's three copies nearest to its start can be. */
static bool scan_is_clear(const dv_hexmap *map, dv_hex_sight sight, sight_line line)
{
    for (size_t index = 0; index < map->count; index++) {
        if (!sight.blocked[index] && !sight.heights)
            continue;
        dv_cell offset = dv_cell_between(line.cells.start, dv_cell_at(map->cells, index));
        if (map->wraps)
            offset = shortest(map, offset);
        for (int laps = -map->wraps; laps <= map->wraps; laps++) {
            int64_t i = step_at(&line.cells, dv_cell_advance(offset, map->wrap, laps));
            if (i > 0 && hides(&sight, &line, index, i))
                return false;
        }
    }
    return true;
}

DV_INLINE bool line_is_clear(const dv_hex_sight *sight, const sight_line *line)
{
    const dv_hexmap *map = sight->map;
    int64_t first = 1, last = line->cells.steps - 1;
    if (!map->wraps) { /* then only the steps between two corners of its box can meet a cell */
        int64_t at_low = dot(line->cells.dual, dv_cell_between(line->cells.start, map->low));
        int64_t at_high = at_low + dot(line->cells.dual, map->size);
        int64_t enters = at_low < at_high ? at_low : at_high, leaves = at_low + at_high - enters;
        first = enters > first ? enters : first;
        last = leaves < last ? leaves : last;
    }
    if (first > last)
        return true;
    if (last - first > (int64_t)map->count)
        return scan_is_clear(map, *sight, *line);
    return walk_is_clear(sight, line, first, last);
}

DV_INLINE double eye_at(const dv_hex_sight *sight, dv_cell cell)
{
    int32_t index = sight->heights ? dv_hexmap_find(sight->map, cell) : DV_NO_CELL;
    return index == DV_NO_CELL ? 0 : sight->heights[index] + sight->eye;
}

DV_INLINE bool is_clear(const dv_hex_sight *sight, dv_cell start, dv_cell end)
{
    const dv_hexmap *map = sight->map;
    dv_cell way = dv_cell_between(start, end);
    if (map->wraps)
        way = shortest(map, way);
    sight_line line = {dv_hex_line_along(start, way), eye_at(sight, start), eye_at(sight, end)};
    if (line_is_clear(sight, &line))
        return true;
    if (!map->wraps || -2 * world_dot(way, map->wrap) != world_dot(map->wrap, map->wrap))
        return false;
    line.cells = dv_hex_line_along(start, dv_cell_advance(way, map->wrap, 1)); /* just as short */
    return line_is_clear(sight, &line);
}

/* With `is_plain` known, the usual case is compiled without the branches of the others. */
DV_INLINE void trace(dv_hex_sight sight, size_t begin, size_t end, bool is_plain)
{
    dv_hexmap map = *sight.map;
    sight.map = &map;
    if (is_plain)
        map.wraps = false, sight.heights = NULL;
    for (size_t i = begin; i < end; i++)
        sight.visible[i] = is_clear(&sight, dv_cell_at(sight.starts, i * sight.start_step),
                                    dv_cell_at(sight.ends, i * sight.end_step));
}

static void trace_lines(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const dv_hex_sight *sight = context;
    if (sight->map->wraps || sight->heights)
        trace(*sight, begin, end, false);
    else
        trace(*sight, begin, end, true);
}

double dv_hex_sight_cost(const dv_hex_sight *sight)
{
    const dv_hexmap *map = sight->map;
    double across = map->wraps ? INFINITY : (double)(map->size.q + map->size.r);
    double most = fmin(across, (double)map->count);
    int64_t longest = 0;
    for (size_t i = 0; i < sight->count && (double)longest < most; i++) {
        dv_cell way = dv_cell_between(dv_cell_at(sight->starts, i * sight->start_step),
                                      dv_cell_at(sight->ends, i * sight->end_step));
        int64_t steps = (llabs(way.q) + llabs(way.r) + llabs(way.q + way.r)) / 2;
        longest = steps > longest ? steps : longest;
    }
    return 10 + fmin((double)longest, most) *
                    (map->is_hashed || map->wraps ? HASHED_STEP_COST : STEP_COST);
}

void dv_hex_sight_trace(dv_run *run, dv_hex_sight *sight, double cost)
{
    dv_parallel_for(run, trace_lines, sight, sight->count, cost);
}
