/* Stream power, solved implicitly from the outlets up (Braun and Willett 2013), and deposition from
 * the springs down (Yuan and others 2019). Each sample waits for others, so these are plain loops.
 */
#include "algorithms/streams.h"
#include "algorithms/flow.h"
#include "runtime/dispatch.h"

/* Samples whose springs are followed together: enough to overlap, few enough to stay in cache. */
enum { STRIP = 8192 };

#define INFLOW (1.0 / 32)   /* how far beyond the border water comes from, as a share of the map */
#define SETTLING 3.0        /* the cells of area up to which a stream drops all its load */
#define SHALLOW_WATER 0.003 /* a lake that is deeper silts up slowly, or it would be a plain */
#define LARGEST_FAN 0.02    /* the share of the map beyond which a river builds no faster */

/* Beyond the border the ground goes on. If it rises there, no water leaves. If it falls, it does so
 * as if to reach the lowest ground within a quarter to a sixteenth of the map. A ring that stayed
 * where it was would be left standing as a wall. */
static double ground_beyond(double border, double inner, const dv_land *land)
{
    double drop = inner - border, least = fmax(border, 0) * 4 / land->across;
    return border - (drop < 0 ? drop : fmin(fmax(drop, least), 4 * least));
}

/* The two samples to which one drains, and the second's share. Either may be the sample itself. */
typedef struct {
    size_t first, second;
    double share;
} receivers;

DV_INLINE receivers receivers_of(const dv_land *land, const dv_flow_steps *steps, size_t sample)
{
    dv_outflow out = land->outflow[sample];
    return (receivers){sample + steps->offset[out.way], sample + steps->offset[out.aside],
                       out.share * (1.0 / DV_WHOLE_SHARE)};
}

DV_INLINE double value_at(const double *grid, receivers to)
{
    return grid[to.first] + to.share * (grid[to.second] - grid[to.first]);
}

DV_INLINE void pass_on(double *grid, receivers to, double amount)
{
    grid[to.first] += amount - amount * to.share;
    grid[to.second] += amount * to.share;
}

static dv_flow_steps steps_of(const dv_land *land)
{
    dv_heightfield grid = dv_land_grid(land, NULL);
    return dv_flow_steps_of(&grid);
}

static void count_donors(dv_run *run, uint8_t *waiting, const dv_land *land)
{
    const dv_flow_steps steps = steps_of(land);
    size_t samples = dv_land_samples(land);
    memset(waiting, 0, samples);
    for (size_t i = 0; i < samples && dv_loop_goes_on(run, i, 2); i++) {
        receivers to = receivers_of(land, &steps, i);
        waiting[to.first] += to.first != i;
        waiting[to.second] += to.second != i;
        land->area[i] = 1;
    }
}

/* Where the ground rises beyond the border, water runs in. Without it the border would be a
 * watershed, which wears least and is left as a rim. */
static void let_in(const dv_land *land, size_t sample, ptrdiff_t outward)
{
    if (land->height[sample + outward] > land->height[sample])
        land->area[sample] += INFLOW * land->across;
}

static void let_in_at_border(const dv_land *land)
{
    size_t columns = land->columns - 2, rows = land->rows - 2;
    for (size_t row = 0; row < rows; row++) {
        let_in(land, dv_land_index(land, 0, row), -1);
        let_in(land, dv_land_index(land, columns - 1, row), 1);
    }
    for (size_t column = 0; column < columns; column++) {
        let_in(land, dv_land_index(land, column, 0), -(ptrdiff_t)land->columns);
        let_in(land, dv_land_index(land, column, rows - 1), (ptrdiff_t)land->columns);
    }
}

/* Queues a receiver if this was its last donor. Its count then goes past 0, so that it is not taken
 * for a spring. A sample that is its own receiver is past 0 already. */
DV_INLINE size_t release(uint32_t *order, size_t tail, uint8_t *waiting, size_t receiver)
{
    bool is_ready = waiting[receiver] == 1;
    waiting[receiver] -= 1 + is_ready;
    order[tail] = (uint32_t)receiver;
    return tail + is_ready;
}

/* Kahn's sort, which adds up the areas as it goes. The ring has no area of its own to give. */
static void sort_downstream(dv_run *run, dv_stage *stage)
{
    const dv_land land = stage->land;
    const dv_flow_steps steps = steps_of(&land);
    uint32_t *order = stage->order;
    uint8_t *waiting = stage->space;
    size_t samples = dv_land_samples(&land), head = 0, tail = 0;
    count_donors(run, waiting, &land);
    let_in_at_border(&land);
    for (size_t begin = 0; begin < samples && dv_keep_going(run, STRIP); begin += STRIP) {
        for (size_t i = begin, end = dv_min_size(begin + STRIP, samples); i < end; i++) {
            order[tail] = (uint32_t)i;
            tail += waiting[i] == 0;
        }
        for (; head < tail && dv_loop_goes_on(run, head, 6); head++) {
            size_t donor = order[head];
            receivers to = receivers_of(&land, &steps, donor);
            pass_on(land.area, to, land.area[donor]);
            tail = release(order, tail, waiting, to.first);
            tail = release(order, tail, waiting, to.second);
        }
    }
}

void dv_find_streams(dv_run *run, dv_stage *stage)
{
    dv_land *land = &stage->land;
    if (run->status != DV_OK)
        return;
    dv_heightfield ground = dv_land_grid(land, land->height);
    dv_set_ring(land->height, land, ground_beyond);
    dv_flow_fill(run, land->water, &ground, stage->space);
    dv_flow_route(run, land->ways, land->water, &ground, stage->space);
    dv_land_apply(run, dv_kernels->erosion_outflow, NULL, land->water, land);
    sort_downstream(run, stage);
}

/* A lake's bed is not cut, but its water falls with its outlet. */
static void cut_beds(dv_run *run, const dv_stage *stage)
{
    const dv_land land = stage->land;
    const dv_flow_steps steps = steps_of(&land);
    double cell = 1 / (land.across * land.across);
    for (size_t k = dv_land_samples(&land); k > 0 && dv_loop_goes_on(run, k, 10); k--) {
        size_t i = stage->order[k - 1];
        receivers to = receivers_of(&land, &steps, i);
        double height = land.height[i];
        if (to.first == i) {
            land.graded[i] = height, land.load[i] = 0;
            continue;
        }
        double ahead = steps.length[land.outflow[i].way], aside = to.share / ahead;
        double length = sqrt(ahead * ahead + aside * aside);
        double below = value_at(land.water, to), least_drop = land.graded[i] * length;
        double power = land.load[i], drop = dv_max(height - (below + least_drop / 2), 0);
        double cut = drop * power / (power + length);
        double growth = land.rates.aggradation * sqrt(dv_min(land.area[i] * cell, LARGEST_FAN));
        land.height[i] = height -= cut;
        land.sediment[i] -= cut;
        land.load[i] = cut;
        land.water[i] = dv_max(height, below);
        land.graded[i] = dv_max(height + growth, value_at(land.graded, to) + least_drop);
    }
}

/* A trickle drops all that it can, and a river carries most of its load on. */
static void lay_down(dv_run *run, const dv_stage *stage)
{
    const dv_land land = stage->land;
    const dv_flow_steps steps = steps_of(&land);
    for (size_t k = 0; k < dv_land_samples(&land) && dv_loop_goes_on(run, k, 8); k++) {
        size_t i = stage->order[k];
        double area = land.area[i], load = land.load[i], room = land.graded[i] - land.height[i];
        double settling = dv_min(SETTLING * (1 + sqrt(area)) / area, 1);
        double most = land.water[i] > land.height[i] + SHALLOW_WATER ? land.rates.silting : room;
        double laid = dv_min(dv_min(load * settling, room), most) * land.softness[i];
        land.height[i] += laid;
        land.sediment[i] = dv_min(dv_max(land.sediment[i] + laid, 0), DV_DEEP_SEDIMENT);
        pass_on(land.load, receivers_of(&land, &steps, i), load - laid);
    }
}

void dv_run_streams(dv_run *run, dv_stage *stage)
{
    dv_land *land = &stage->land;
    if (run->status != DV_OK)
        return;
    dv_set_ring(land->area, land, dv_ghost_level);
    dv_land_apply(run, dv_kernels->erosion_root, land->load, land->area, land);
    dv_land_blur(run, land->load, land->load, land->graded, land, 1);
    dv_land_apply(run, dv_kernels->erosion_power, land->load, land->load, land);
    if (run->status == DV_OK)
        cut_beds(run, stage);
    if (run->status == DV_OK)
        lay_down(run, stage);
    dv_land_blur(run, land->water, land->sediment, land->graded, land, 1);
    dv_land_blur(run, land->load, land->height, land->graded, land, 1);
    dv_land_apply(run, dv_kernels->erosion_settle, land->height, land->load, land);
}
