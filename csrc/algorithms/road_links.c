/* Which nodes of the guide are joined, where something is forbidden. A wall or a gap may be far
 * narrower than the guide's squares, so it is looked for on a raster as fine as the masks.
 *
 * Each node floods the open samples around it, until it meets its neighbours' floods or the shore.
 * Nodes whose floods meet are linked. */
#include "algorithms/road_parts.h"

#define CLOSED (DV_ROAD_NONE - 1)
#define FREE (DV_ROAD_NONE - 2) /* open, and no node's yet */
#define MOST_SAMPLES 2e7        /* of the raster, unless a mask has more */

static bool forbids(dv_run *run, const dv_heightfield *grid, double limit)
{
    size_t samples = grid->heights ? grid->x.samples * grid->y.samples : 0;
    for (size_t i = 0; i < samples && dv_loop_goes_on(run, i, 1); i++) {
        if (!(isfinite(grid->heights[i]) && grid->heights[i] < limit))
            return true;
    }
    return false;
}

/* A whole number of samples for each of the mask's, so that they coincide if the bounds do. */
static dv_grid_axis raster_axis(dv_grid_axis nodes, double finest)
{
    double length = dv_axis_length(nodes), squares = dv_max(ceil(length / finest - 1e-6), 1);
    squares *= ceil(3 * (double)(nodes.samples - 1) / squares);
    return (dv_grid_axis){nodes.origin, length / squares, (size_t)squares + 1};
}

/* False if nothing is forbidden. */
static bool plan_raster(dv_run *run, dv_road_links *net, const dv_road_job *job)
{
    const dv_heightfield *grids[] = {&job->ground, &job->cost, &job->avoid};
    const double limits[] = {INFINITY, net->dear, 0.5};
    dv_xy finest = {INFINITY, INFINITY};
    double most = MOST_SAMPLES;
    for (size_t i = 0; i < DV_LENGTH(grids); i++) {
        if (forbids(run, grids[i], limits[i])) {
            finest.x = dv_min(finest.x, grids[i]->x.spacing);
            finest.y = dv_min(finest.y, grids[i]->y.spacing);
            most = dv_max(most, (double)grids[i]->x.samples * (double)grids[i]->y.samples);
        }
    }
    if (finest.x == INFINITY)
        return false;
    double width = dv_axis_length(net->node_x), height = dv_axis_length(net->node_y);
    while ((width / finest.x + 1) * (height / finest.y + 1) > 1.01 * dv_min(most, 1e9))
        finest = xy_scale(finest, 1.25);
    net->x = raster_axis(net->node_x, finest.x);
    net->y = raster_axis(net->node_y, finest.y);
    return true;
}

typedef struct {
    const dv_road_links *net;
    const dv_road_job *job;
} raster_job;

/* A little inside the sample's square, so that rounding cannot put it in the one before. */
static double place_on(dv_grid_axis axis, size_t index)
{
    return axis.origin + ((double)index + (index + 1 < axis.samples ? 1e-4 : -1e-4)) * axis.spacing;
}

static void mark_rows(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const dv_road_links *net = ((const raster_job *)context)->net;
    const dv_road_job *job = ((const raster_job *)context)->job;
    for (size_t row = begin; row < end; row++) {
        for (size_t column = 0; column < net->x.samples; column++) {
            dv_xy point = {place_on(net->x, column), place_on(net->y, row)};
            bool is_open = dv_grid_at(&job->avoid, point, 0) < 0.5 &&
                           fabs(dv_grid_at(&job->cost, point, 0)) < net->dear &&
                           isfinite(dv_grid_at(&job->ground, point, NAN));
            net->owners[row * net->x.samples + column] = is_open ? FREE : CLOSED;
        }
    }
}

/* The samples along an axis that are nearest to one node, which lies at `middle`. */
typedef struct {
    size_t first, last;
    double middle;
} cell;

static cell cell_of(dv_grid_axis raster, dv_grid_axis nodes, size_t index)
{
    double last = (double)(raster.samples - 1), each = last / (double)(nodes.samples - 1);
    double middle = (double)index * each;
    return (cell){(size_t)ceil(dv_max(middle - each / 2, 0)),
                  (size_t)dv_min(middle + each / 2, last), middle};
}

/* The free sample of its cell that is nearest to a node; or DV_ROAD_NONE. */
static uint32_t spring_of(const dv_road_links *net, size_t node)
{
    cell x = cell_of(net->x, net->node_x, node % net->node_x.samples);
    cell y = cell_of(net->y, net->node_y, node / net->node_x.samples);
    uint32_t spring = DV_ROAD_NONE;
    double nearest = INFINITY;
    for (size_t row = y.first; row <= y.last; row++) {
        for (size_t column = x.first; column <= x.last; column++) {
            size_t sample = row * net->x.samples + column;
            double away = squared((double)column - x.middle) + squared((double)row - y.middle);
            if (away < nearest && net->owners[sample] == FREE)
                nearest = away, spring = (uint32_t)sample;
        }
    }
    return spring;
}

/* A node is at the shore if its flood touches what is forbidden, or if it has none. */
static void flood(dv_run *run, const dv_road_links *net, uint32_t *queue)
{
    size_t nodes = net->node_x.samples * net->node_y.samples, line = net->x.samples, tail = 0;
    size_t samples = line * net->y.samples;
    for (size_t node = 0; node < nodes && dv_keep_going(run, (double)(samples / nodes)); node++) {
        uint32_t spring = spring_of(net, node);
        net->first[node] = DV_ROAD_NONE;
        net->is_shore[node] = spring == DV_ROAD_NONE;
        if (spring != DV_ROAD_NONE)
            net->owners[spring] = (uint32_t)node, queue[tail++] = spring;
    }
    for (size_t head = 0; head < tail && dv_loop_goes_on(run, head, 10); head++) {
        size_t own = queue[head], column = (uint32_t)own % (uint32_t)line;
        size_t neighbors[] = {own >= line ? own - line : own, own - (column > 0),
                              own + (column + 1 < line), own + line < samples ? own + line : own};
        for (size_t k = 0; k < DV_LENGTH(neighbors); k++) {
            uint32_t *other = &net->owners[neighbors[k]];
            if (*other == CLOSED)
                net->is_shore[net->owners[own]] = true;
            if (*other == FREE)
                *other = net->owners[own], queue[tail++] = (uint32_t)neighbors[k];
        }
    }
}

static void add_link(dv_run *run, const dv_road_job *job, dv_road_links *net, uint32_t from,
                     uint32_t to)
{
    for (uint32_t k = net->first[from]; k != DV_ROAD_NONE; k = net->links[k].next) {
        if (net->links[k].to == to)
            return;
    }
    if (net->count == net->capacity) {
        size_t capacity = 2 * net->capacity + 256;
        net->links = dv_road_resize(run, job, net->links, (double)capacity, sizeof *net->links);
        if (run->status != DV_OK)
            return;
        net->capacity = capacity;
    }
    net->links[net->count] = (dv_road_link){to, net->first[from]};
    net->first[from] = (uint32_t)net->count++;
}

/* Neighbours inland need no link, as the guide moves between them anyway. */
DV_INLINE void link_owners(dv_run *run, const dv_road_job *job, dv_road_links *net, uint32_t a,
                           uint32_t b)
{
    if (a == b || a >= FREE || b >= FREE)
        return;
    bool is_next = b == a + 1 || b == a + net->node_x.samples;
    if (!is_next || net->is_shore[a] || net->is_shore[b]) {
        add_link(run, job, net, a, b);
        add_link(run, job, net, b, a);
    }
}

dv_road_links dv_road_links_of(dv_run *run, const dv_road_job *job, dv_grid_axis x, dv_grid_axis y,
                               double dear)
{
    dv_road_links net = {.node_x = x, .node_y = y, .dear = dear};
    if (!plan_raster(run, &net, job))
        return net;
    size_t line = net.x.samples, rows = net.y.samples;
    double samples = (double)line * (double)rows, nodes = (double)(x.samples * y.samples);
    uint32_t *queue = dv_road_resize(run, job, NULL, samples, sizeof *queue);
    net.owners = dv_road_resize(run, job, NULL, samples, sizeof *net.owners);
    net.first = dv_road_resize(run, job, NULL, nodes, sizeof *net.first);
    net.is_shore = dv_road_resize(run, job, NULL, nodes, sizeof *net.is_shore);
    dv_parallel_for(run, mark_rows, &(raster_job){&net, job}, rows, 20.0 * (double)line);
    flood(run, &net, queue);
    free(queue);
    for (size_t row = 0; row < rows && dv_keep_going(run, 2.0 * (double)line); row++) {
        const uint32_t *own = net.owners + row * line, *next = row + 1 < rows ? own + line : own;
        for (size_t i = 0; i < line; i++) {
            link_owners(run, job, &net, own[i], own[i + (i + 1 < line)]);
            link_owners(run, job, &net, own[i], next[i]);
        }
    }
    return net;
}

uint32_t dv_road_owner(const dv_road_links *net, dv_xy point, size_t corner)
{
    uint32_t owner = net->owners[dv_corner_of(net->x, net->y, point, corner)];
    return owner < FREE ? owner : DV_ROAD_NONE;
}

void dv_road_links_free(dv_road_links *net)
{
    free(net->owners), free(net->first), free(net->is_shore), free(net->links);
}
