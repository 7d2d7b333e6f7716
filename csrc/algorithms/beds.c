/* The ground is worked in bands of rows. A band is halved until its parts are tiles, and each half
 * keeps the pieces that reach it. So the work follows the roads' area, and not their boxes. */
#include "algorithms/beds.h"
#include "runtime/dispatch.h"

enum { REPORTS = 32, FEWEST_A_REPORT = 64 };

#define STRIP_COST                                                                                 \
    3e6 /* a band that costs more is cut into strips, so that Ctrl-C need not wait                 \
         */

typedef struct {
    double *out;
    const dv_bed_network *network;
    const dv_bed_piece *pieces; /* by rising Y */
    size_t count;
    double reach; /* the greatest of any piece */
    size_t strip_columns, strips_a_band, first_strip;
} bed_work;

/* Of samples. */
typedef struct {
    size_t row, rows, column, columns;
} bed_window;

static double place_of(const dv_grid_axis *axis, size_t index)
{
    return axis->origin + (double)index * axis->spacing;
}

static int compare(double a, double b) { return (a > b) - (a < b); }

/* By what they are and not by whose, so that sums over them round alike in any order of roads. */
static int compare_pieces(const void *first, const void *second)
{
    const dv_bed_piece *a = first, *b = second;
    int order = compare(a->curve.d.y, b->curve.d.y);
    order = order ? order : compare(a->curve.d.x, b->curve.d.x);
    order = order ? order : compare(a->curve.d.z, b->curve.d.z);
    order = order ? order : compare(a->curve.c.x, b->curve.c.x);
    order = order ? order : compare(a->curve.c.y, b->curve.c.y);
    order = order ? order : compare(a->half_width, b->half_width);
    order = order ? order : compare((double)a->road, (double)b->road);
    return order ? order : compare(a->along, b->along);
}

/* How many pieces lie at a Y below that. */
static size_t pieces_below(const bed_work *work, double y)
{
    size_t low = 0, high = work->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (work->pieces[middle].curve.d.y < y)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static double outside(const dv_grid_axis *axis, size_t first, size_t count, double at)
{
    double before = place_of(axis, first) - at, after = at - place_of(axis, first + count - 1);
    return before > 0 ? before : after > 0 ? after : 0;
}

static bool reaches(const dv_bed_piece *piece, const dv_bed_network *network, bed_window window)
{
    double x = outside(&network->ground.x, window.column, window.columns, piece->curve.d.x);
    double y = outside(&network->ground.y, window.row, window.rows, piece->curve.d.y);
    return x * x + y * y <= piece->reach * piece->reach;
}

/* The road for which this is least has the best claim to a sample. It is -1 on the middle of a bed,
 * and from the bed's edge on it is the distance from there. */
static double remoteness(double distance, double half_width)
{
    return distance < half_width ? distance / half_width - 1 : distance - half_width;
}

/* Where a road comes closest to some samples of a tile. */
typedef struct {
    size_t count, sample[DV_BED_SAMPLES];
    double distance[DV_BED_SAMPLES], foot[3 * DV_BED_SAMPLES], tilt[2 * DV_BED_SAMPLES];
} bed_feet;

static void find_feet(bed_feet *feet, const dv_bed_tile *tile, uint64_t wanted, const dv_bed *bed,
                      bool bank)
{
    double points[2 * DV_BED_SAMPLES], alongs[DV_BED_SAMPLES] = {0};
    feet->count = 0;
    for (size_t i = 0; i < DV_BED_SAMPLES; i++) {
        feet->sample[feet->count] = i;
        points[2 * feet->count] = tile->x[i], points[2 * feet->count + 1] = tile->y[i];
        feet->count += wanted >> i & 1;
    }
    dv_kernels->spline_closest(&(dv_batch){.out = {feet->distance, alongs, feet->foot},
                                           .in = {points},
                                           .count = feet->count,
                                           .params = &bed->tree});
    if (bank)
        dv_bed_tilts(feet->tilt, alongs, bed);
    else
        memset(feet->tilt, 0, sizeof feet->tilt);
}

/* Gives the road those samples to which it has the best claim so far. The lower wins a tie. */
static void offer_feet(dv_bed_tile *tile, const bed_feet *feet, const dv_bed_network *network,
                       size_t road)
{
    double half_width = network->beds[road].half_width;
    for (size_t k = 0; k < feet->count; k++) {
        size_t i = feet->sample[k];
        if (!(feet->distance[k] <= half_width + network->shoulder))
            continue;
        int order = compare(remoteness(feet->distance[k], half_width),
                            remoteness(tile->distance[i], tile->half_width[i]));
        if (order < 0 || (order == 0 && feet->foot[3 * k + 2] < tile->foot[3 * i + 2])) {
            tile->distance[i] = feet->distance[k];
            tile->half_width[i] = half_width;
            tile->road[i] = (double)road;
            memcpy(tile->foot + 3 * i, feet->foot + 3 * k, 3 * sizeof *tile->foot);
            memcpy(tile->tilt + 2 * i, feet->tilt + 2 * k, 2 * sizeof *tile->tilt);
        }
    }
}

/* The first road from `least` on that has a piece nearby, or SIZE_MAX. */
static size_t next_road(const dv_beds_nearby *nearby, size_t least)
{
    size_t next = SIZE_MAX;
    for (size_t k = 0; k < nearby->count; k++) {
        if (nearby->pieces[k]->road >= least)
            next = dv_min_size(next, nearby->pieces[k]->road);
    }
    return next;
}

/* A tile at the border repeats its last samples. */
static void shape_tile(const bed_work *work, bed_window window, const dv_beds_nearby *nearby)
{
    const dv_bed_network *network = work->network;
    const dv_heightfield *ground = &network->ground;
    dv_bed_tile tile = {0};
    for (size_t i = 0; i < DV_BED_SAMPLES; i++) {
        size_t row = window.row + dv_min_size(i / DV_BED_SIDE, window.rows - 1);
        size_t column = window.column + dv_min_size(i % DV_BED_SIDE, window.columns - 1);
        tile.x[i] = place_of(&ground->x, column);
        tile.y[i] = place_of(&ground->y, row);
        tile.height[i] = ground->heights[row * ground->x.samples + column];
        tile.distance[i] = INFINITY;
    }
    for (size_t road = next_road(nearby, 0); road != SIZE_MAX; road = next_road(nearby, road + 1)) {
        bed_feet feet;
        uint64_t reached = dv_kernels->beds_reached(&tile, nearby, road);
        find_feet(&feet, &tile, reached, network->beds + road, network->bank);
        offer_feet(&tile, &feet, network, road);
    }
    dv_kernels->beds_shape(&tile, nearby);
    for (size_t row = 0; row < window.rows; row++)
        memcpy(work->out + (window.row + row) * ground->x.samples + window.column,
               tile.height + row * DV_BED_SIDE, window.columns * sizeof *tile.height);
}

static const dv_bed_piece **allocate_list(dv_run *run, size_t count)
{
    const dv_bed_piece **list = malloc((count + 1) * sizeof *list);
    if (!list)
        dv_fail(run, DV_NO_MEMORY);
    return list;
}

static void shape_window(dv_run *run, const bed_work *work, bed_window window,
                         const dv_bed_piece *const *candidates, size_t count)
{
    const dv_bed_network *network = work->network;
    const dv_bed_piece **kept = allocate_list(run, count);
    const dv_heightfield *ground = &network->ground;
    double spacing = ground->x.spacing < ground->y.spacing ? ground->x.spacing : ground->y.spacing;
    dv_beds_nearby nearby = {kept, 0, network->shoulder, ground->base, spacing};
    for (size_t k = 0; kept && k < count; k++) {
        if (reaches(candidates[k], network, window))
            kept[nearby.count++] = candidates[k];
    }
    if (nearby.count > 0 && window.columns <= DV_BED_SIDE) {
        shape_tile(work, window, &nearby);
    } else if (nearby.count > 0) {
        bed_window left = window, right = window;
        left.columns = dv_ceil_div(window.columns, 2 * DV_BED_SIDE) * DV_BED_SIDE;
        right.column += left.columns, right.columns -= left.columns;
        shape_window(run, work, left, kept, nearby.count);
        shape_window(run, work, right, kept, nearby.count);
    }
    free(kept);
}

static void shape_strip(dv_run *run, const bed_work *work, bed_window strip)
{
    const dv_heightfield *ground = &work->network->ground;
    for (size_t row = strip.row; row < strip.row + strip.rows; row++) {
        size_t start = row * ground->x.samples + strip.column;
        memcpy(work->out + start, ground->heights + start, strip.columns * sizeof *work->out);
    }
    size_t first = pieces_below(work, place_of(&ground->y, strip.row) - work->reach);
    size_t end = pieces_below(work, place_of(&ground->y, strip.row + strip.rows) + work->reach);
    const dv_bed_piece **candidates = allocate_list(run, end - first);
    if (!candidates)
        return;
    for (size_t k = first; k < end; k++)
        candidates[k - first] = work->pieces + k;
    shape_window(run, work, strip, candidates, end - first);
    free(candidates);
}

static void shape_strips(void *context, size_t begin, size_t end, dv_run *run)
{
    const bed_work *work = context;
    const dv_heightfield *ground = &work->network->ground;
    for (size_t i = work->first_strip + begin; i < work->first_strip + end; i++) {
        bed_window strip = {.row = i / work->strips_a_band * DV_BED_SIDE,
                            .column = i % work->strips_a_band * work->strip_columns};
        strip.rows = dv_min_size(DV_BED_SIDE, ground->y.samples - strip.row);
        strip.columns = dv_min_size(work->strip_columns, ground->x.samples - strip.column);
        shape_strip(run, work, strip);
    }
}

/* Of the whole: the copy, and a visit to each piece from each sample that it reaches. */
static double cost_of(const bed_work *work)
{
    const dv_heightfield *ground = &work->network->ground;
    double samples = (double)ground->x.samples * (double)ground->y.samples, cost = samples;
    for (size_t k = 0; k < work->count; k++) {
        double side = 2 * work->pieces[k].reach;
        double reached =
            (side / ground->x.spacing + DV_BED_SIDE) * (side / ground->y.spacing + DV_BED_SIDE);
        cost += 3 * (reached < samples ? reached : samples);
    }
    return cost;
}

void dv_flatten(dv_run *run, double *out, const dv_bed_network *network, dv_bed_piece *pieces,
                size_t count)
{
    if (run->status != DV_OK)
        return;
    qsort(pieces, count, sizeof *pieces, compare_pieces);
    bed_work work = {.out = out, .network = network, .pieces = pieces, .count = count};
    for (size_t k = 0; k < count; k++)
        work.reach = pieces[k].reach > work.reach ? pieces[k].reach : work.reach;

    size_t bands = dv_ceil_div(network->ground.y.samples, DV_BED_SIDE);
    size_t tiles = dv_ceil_div(network->ground.x.samples, DV_BED_SIDE);
    double cost = cost_of(&work), tile_cost = cost / (double)(bands * tiles);
    work.strip_columns = DV_BED_SIDE * ((size_t)(STRIP_COST / tile_cost) + 1);
    work.strips_a_band = dv_ceil_div(network->ground.x.samples, work.strip_columns);

    size_t strips = bands * work.strips_a_band, step = strips / REPORTS + FEWEST_A_REPORT;
    for (; work.first_strip < strips; work.first_strip += step) {
        dv_report(run, (double)work.first_strip / (double)strips);
        dv_parallel_for(run, shape_strips, &work, dv_min_size(step, strips - work.first_strip),
                        cost / (double)strips);
    }
}
