/* Dijkstra's search outwards from the network, on a coarse grid with sixteen moves. It knows
 * nothing of bends, and charges a move that is too steep for the switchbacks that it would take.
 * Near what is forbidden, it moves only along links. */
#include "algorithms/road_parts.h"

#define HILLSIDE_COST 2.0 /* added to a centimetre's on a hillside of 45 degrees; by the square */
#define HAIRPIN_COST 1.0  /* added for each centimetre that switchbacks add */
#define DEAR 1000.0       /* a cost that is meant as a wall */

typedef struct {
    const dv_road_job *job;
    dv_grid_axis x, y;
    double *ground, *toll, *to_go;
    double *rate; /* the cost of a level centimetre */
    double dear;  /* the cost from which ground counts as forbidden */
    dv_road_links net;
} lattice;

static dv_grid_axis coarse_axis(dv_grid_axis fine, double spacing)
{
    double length = dv_axis_length(fine), squares = ceil(length / spacing);
    return (dv_grid_axis){fine.origin, length / squares, (size_t)squares + 1};
}

/* So many spacings from a node, but on the map. */
static dv_xy place_near(const lattice *grid, size_t node, double along_x, double along_y)
{
    double column = (double)(node % grid->x.samples) + along_x;
    double row = (double)(node / grid->x.samples) + along_y;
    return (dv_xy){
        grid->x.origin + dv_clamp(column, 0, (double)grid->x.samples - 1) * grid->x.spacing,
        grid->y.origin + dv_clamp(row, 0, (double)grid->y.samples - 1) * grid->y.spacing};
}

static double slope_between(const dv_heightfield *ground, dv_xy a, dv_xy b)
{
    double slope = (dv_grid_at(ground, a, NAN) - dv_grid_at(ground, b, NAN)) / xy_distance(a, b);
    return isfinite(slope) ? slope : 0;
}

/* Over the open ground round a node. A thin costly strip thus costs what it should to cross. */
static double mean_cost(const lattice *grid, size_t node)
{
    const dv_heightfield *cost = &grid->job->cost;
    if (!cost->heights)
        return 0;
    double columns = dv_min(ceil(grid->x.spacing / cost->x.spacing), 16);
    double rows = dv_min(ceil(grid->y.spacing / cost->y.spacing), 16), sum = 0, count = 0;
    for (double y = 0.5; y < rows; y++) {
        for (double x = 0.5; x < columns; x++) {
            dv_xy point = place_near(grid, node, x / columns - 0.5, y / rows - 0.5);
            double value = fabs(dv_grid_at(cost, point, 0));
            if (value < grid->dear)
                sum += dv_min(value, FLT_MAX), count++;
        }
    }
    return sum / dv_max(count, 1);
}

static void sample_nodes(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const lattice *grid = context;
    const dv_heightfield *ground = &grid->job->ground;
    for (size_t i = begin; i < end; i++) {
        dv_xy slope = {
            slope_between(ground, place_near(grid, i, -0.5, 0), place_near(grid, i, 0.5, 0)),
            slope_between(ground, place_near(grid, i, 0, -0.5), place_near(grid, i, 0, 0.5))};
        grid->ground[i] = dv_grid_at(ground, place_near(grid, i, 0, 0), NAN);
        grid->toll[i] = HILLSIDE_COST * dv_min(xy_dot(slope, slope), 4);
        grid->rate[i] = 1 + grid->toll[i] + mean_cost(grid, i);
        grid->to_go[i] = INFINITY;
    }
}

static double move_cost(double length, double rise, double rate, double max_grade)
{
    double steepness = isfinite(rise) ? fabs(rise) / (max_grade * length) : 0;
    if (steepness <= 1)
        return length * (rate + DV_ROAD_GRADE_COST * squared(steepness));
    return length * (rate + DV_ROAD_GRADE_COST) * (steepness + HAIRPIN_COST * (steepness - 1));
}

static void offer(dv_run *run, const lattice *grid, dv_queue *queue, size_t node, double cost)
{
    float key = (float)dv_min(cost, FLT_MAX);
    if (key < grid->to_go[node]) {
        grid->to_go[node] = key;
        dv_queue_push(run, grid->job, queue, (dv_queued){key, (uint32_t)node});
    }
}

/* One of up to four nodes from which a point is reached, or DV_ROAD_NONE. */
static size_t node_near(const lattice *grid, dv_xy point, size_t corner)
{
    return grid->net.owners ? dv_road_owner(&grid->net, point, corner)
                            : dv_corner_of(grid->x, grid->y, point, corner);
}

/* Offers a node by the straight way from a point at that height. */
static void approach(dv_run *run, const lattice *grid, dv_queue *queue, size_t node, dv_xy from,
                     double height, double cost)
{
    double length = xy_distance(place_near(grid, node, 0, 0), from) + 1e-9;
    double rise = grid->ground[node] - height;
    offer(run, grid, queue, node,
          cost + move_cost(length, rise, grid->rate[node], grid->job->max_grade));
}

static void seed(dv_run *run, const lattice *grid, dv_queue *queue, const dv_junction *junction)
{
    for (size_t corner = 0; corner < 4; corner++) {
        size_t node = node_near(grid, junction->at, corner);
        if (node != DV_ROAD_NONE)
            approach(run, grid, queue, node, junction->at, junction->height, 0);
    }
}

static void follow_links(dv_run *run, const lattice *grid, dv_queue *queue, size_t from)
{
    const dv_road_links *net = &grid->net;
    for (uint32_t k = net->first[from]; k != DV_ROAD_NONE; k = net->links[k].next)
        approach(run, grid, queue, net->links[k].to, place_near(grid, from, 0, 0),
                 grid->ground[from], grid->to_go[from]);
}

static void spread(dv_run *run, const lattice *grid, dv_queue *queue)
{
    static const int MOVES[][2] = {{1, 0},  {2, 1},  {1, 1},  {1, 2},   {0, 1},   {-1, 2},
                                   {-1, 1}, {-2, 1}, {-1, 0}, {-2, -1}, {-1, -1}, {-1, -2},
                                   {0, -1}, {1, -2}, {1, -1}, {2, -1}};
    double lengths[DV_LENGTH(MOVES)];
    for (size_t k = 0; k < DV_LENGTH(MOVES); k++)
        lengths[k] =
            xy_length((dv_xy){MOVES[k][0] * grid->x.spacing, MOVES[k][1] * grid->y.spacing});

    const bool *shore = grid->net.is_shore;
    while (queue->count && dv_keep_going(run, 200)) {
        dv_queued first = dv_queue_pop(queue);
        size_t from = first.item, column = from % grid->x.samples, row = from / grid->x.samples;
        if (first.key > grid->to_go[from])
            continue;
        if (shore)
            follow_links(run, grid, queue, from);
        for (size_t k = 0; k < DV_LENGTH(MOVES); k++) {
            size_t to_column = column + (size_t)MOVES[k][0], to_row = row + (size_t)MOVES[k][1];
            size_t to = to_row * grid->x.samples + to_column;
            if (to_column >= grid->x.samples || to_row >= grid->y.samples ||
                grid->to_go[to] <= first.key)
                continue;
            /* A knight's move passes between two nodes, which are these. Others get their ends. */
            size_t low = (row + to_row) / 2 * grid->x.samples + (column + to_column) / 2;
            size_t by = k % 2 ? low : from, other = from + to - by;
            size_t corner = row * grid->x.samples + to_column;
            if (shore && (shore[from] | shore[to] | shore[by] | shore[other] | shore[corner] |
                          shore[from + to - corner]))
                continue;
            double rate =
                (grid->rate[from] + grid->rate[by] + grid->rate[other] + grid->rate[to]) / 4;
            double rise = grid->ground[to] - grid->ground[from];
            offer(run, grid, queue, to,
                  first.key + move_cost(lengths[k], rise, rate, grid->job->max_grade));
        }
    }
}

/* If no sample round the place is open, the raster is too coarse to tell. */
static bool is_barred(const lattice *grid)
{
    bool is_known = false;
    for (size_t corner = 0; corner < 4; corner++) {
        size_t node = node_near(grid, grid->job->place, corner);
        if (node != DV_ROAD_NONE && grid->to_go[node] < INFINITY)
            return false;
        is_known |= node != DV_ROAD_NONE;
    }
    return is_known;
}

/* Estimates are blended from four nodes, so those that were not reached need one too. Beside a node
 * that was, it is a little more than that one's. */
static void fill_unreached(dv_run *run, const lattice *grid, double *out)
{
    size_t nodes = grid->x.samples * grid->y.samples;
    double highest = 0;
    for (size_t i = 0; i < nodes && dv_loop_goes_on(run, i, 1); i++)
        highest = grid->to_go[i] < INFINITY ? dv_max(highest, grid->to_go[i]) : highest;
    for (size_t i = 0; i < nodes && dv_loop_goes_on(run, i, 20); i++) {
        out[i] = dv_min(grid->to_go[i], highest);
        for (int k = 0; k < 9 && grid->to_go[i] == INFINITY; k++) {
            size_t column = i % grid->x.samples + (size_t)(k % 3 - 1);
            size_t row = i / grid->x.samples + (size_t)(k / 3 - 1);
            if (column < grid->x.samples && row < grid->y.samples)
                out[i] = dv_min(out[i],
                                grid->to_go[row * grid->x.samples + column] + 2 * grid->x.spacing);
        }
    }
}

static dv_road_guide guide_of(dv_run *run, const dv_road_job *job, double spacing, double dear)
{
    lattice grid = {.job = job,
                    .dear = dear,
                    .x = coarse_axis(job->ground.x, spacing),
                    .y = coarse_axis(job->ground.y, spacing)};
    size_t nodes = grid.x.samples * grid.y.samples;
    double *space = dv_road_resize(run, job, NULL, 4.0 * (double)nodes, sizeof *space);
    if (!space)
        return (dv_road_guide){0};
    grid.ground = space, grid.toll = space + nodes;
    grid.to_go = space + 2 * nodes, grid.rate = space + 3 * nodes;
    dv_parallel_for(run, sample_nodes, &grid, nodes, job->cost.heights ? 2000 : 150);
    grid.net = dv_road_links_of(run, job, grid.x, grid.y, dear);

    dv_queue queue = {0};
    for (size_t i = 0; i < job->junction_count && dv_keep_going(run, 100); i++)
        seed(run, &grid, &queue, &job->junctions[i]);
    spread(run, &grid, &queue);
    bool is_cut_off = run->status == DV_OK && is_barred(&grid);
    free(queue.heap), dv_road_links_free(&grid.net);
    fill_unreached(run, &grid, grid.rate);
    return (dv_road_guide){.toll = {.heights = grid.toll, .x = grid.x, .y = grid.y},
                           .to_go = {.heights = grid.rate, .x = grid.x, .y = grid.y},
                           .space = space,
                           .is_barred = is_cut_off};
}

/* Only links can find the gap in a wall, so a great cost is taken for one if there is a way round.
 */
dv_road_guide dv_road_guide_of(dv_run *run, const dv_road_job *job, double spacing)
{
    dv_road_guide guide = guide_of(run, job, spacing, DEAR);
    if (!guide.is_barred || !job->cost.heights)
        return guide;
    free(guide.space);
    return guide_of(run, job, spacing, INFINITY);
}
