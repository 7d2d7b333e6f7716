/* Filling depressions, on the graph of basins (Cordonnier, Bovy and Braun 2019).
 *
 * Each pit has a basin, and all that drains off the map is one more, the outside. A basin fills to
 * its lowest pass, or to the level of the basin beyond if that is higher. So in each round every
 * group of basins joins the one beyond its lowest pass (Boruvka 1926), which at least halves their
 * number. The graph's edges are never stored, only the samples that still lie on a divide. */
#include "algorithms/flow.h"

enum { OUTSIDE = 0, STRIP = 8192 };

/* Marks a label that names a basin, and not a sample further downstream. */
#define KNOWN 0x80000000u

typedef struct {
    const double *heights;
    size_t columns, samples;
    uint32_t *labels;  /* each sample's basin */
    uint32_t *divides; /* the samples with a later neighbour in another group */
    size_t divide_count;

    /* For each basin. One that heads a group stands for it. */
    double *level;    /* of its lowest pass; in the end, of its water */
    uint32_t *beyond; /* the group on the other side */
    uint32_t *group;

    uint32_t *roll; /* the basins with a pit: first the heads, then the rest, last joined first */
    size_t pit_count, head_count;
} basins;

/* No two pits are neighbours, so at most a quarter of the samples are pits. */
static basins lay_out(const dv_heightfield *ground, void *space)
{
    size_t samples = dv_flow_samples(ground), most = samples / 4 + 1;
    basins all = {.heights = ground->heights, .columns = ground->x.samples, .samples = samples};
    all.level = space;
    all.beyond = (uint32_t *)(all.level + most);
    all.group = all.beyond + most;
    all.roll = all.group + most;
    all.labels = all.roll + most;
    all.divides = all.labels + samples;
    return all;
}

/* Numbers the pits. A sample whose receiver comes earlier takes its label, and any other points at
 * its receiver. */
static void label_forwards(dv_run *run, basins *all, const uint8_t *ways,
                           const dv_flow_steps *steps)
{
    uint32_t *labels = all->labels, pits = 0;
    for (size_t begin = 0; begin < all->samples && dv_keep_going(run, 2 * STRIP); begin += STRIP) {
        for (size_t i = begin, end = dv_min_size(begin + STRIP, all->samples); i < end; i++) {
            ptrdiff_t offset = steps->offset[ways[i]];
            labels[i] = (uint32_t)(i + offset);
            if (offset == 0)
                labels[i] = KNOWN | (ways[i] == DV_FLOW_PIT ? ++pits : OUTSIDE);
            labels[i] = labels[i + (offset < 0 ? offset : 0)];
        }
    }
    all->pit_count = all->head_count = pits;
}

/* Follows pointers to their basin, and leaves its label all along the way. */
static uint32_t follow(uint32_t *labels, uint32_t start)
{
    uint32_t label = start;
    while (!(label & KNOWN))
        label = labels[label];
    for (uint32_t at = start, next; !(at & KNOWN); at = next) {
        next = labels[at];
        labels[at] = label;
    }
    return label;
}

/* Most pointers now lead to a later sample, so going backwards one step is enough. */
static void label_backwards(dv_run *run, basins *all)
{
    uint32_t *labels = all->labels;
    for (size_t end = all->samples; end > 0 && dv_keep_going(run, 2 * STRIP);) {
        for (size_t begin = end - dv_min_size(end, STRIP); end > begin; end--) {
            uint32_t own = labels[end - 1], known = 0 - (own >> 31);
            uint32_t label = labels[(known & (uint32_t)(end - 1)) | (~known & own)];
            labels[end - 1] = label & KNOWN ? label : follow(labels, label);
        }
    }
}

DV_INLINE uint32_t basin_of(const basins *all, size_t sample)
{
    return all->labels[sample] & ~KNOWN;
}

/* A step that wraps around goes from border to border, and so crosses no divide. */
static void list_divides(dv_run *run, basins *all)
{
    size_t count = 0, last = all->samples - all->columns - 1;
    for (size_t begin = 0; begin < last && dv_keep_going(run, STRIP); begin += STRIP) {
        for (size_t i = begin, end = dv_min_size(begin + STRIP, last); i < end; i++) {
            const uint32_t *own = all->labels + i, *below = own + all->columns;
            all->divides[count] = (uint32_t)i;
            count +=
                ((*own ^ own[1]) | (*own ^ below[-1]) | (*own ^ *below) | (*own ^ below[1])) != 0;
        }
    }
    all->divide_count = count;
}

DV_INLINE void offer_pass(const basins *all, uint32_t from, uint32_t to, double height)
{
    if ((from != to) & (height < all->level[from])) {
        all->level[from] = height;
        all->beyond[from] = to;
    }
}

/* Finds each group's lowest pass, and forgets the divides that lie within a group. */
static void find_passes(dv_run *run, basins *all)
{
    const size_t later[] = {1, all->columns - 1, all->columns, all->columns + 1};
    for (size_t i = 0; i < all->head_count; i++)
        all->level[all->roll[i]] = INFINITY;
    size_t kept = 0;
    for (size_t i = 0; i < all->divide_count && dv_loop_goes_on(run, i, 10); i++) {
        uint32_t sample = all->divides[i], own = all->group[basin_of(all, sample)], differs = 0;
        double here = all->heights[sample];
        DV_UNROLL
        for (size_t k = 0; k < DV_LENGTH(later); k++) {
            uint32_t other = all->group[basin_of(all, sample + later[k])];
            double there = all->heights[sample + later[k]], pass = here > there ? here : there;
            offer_pass(all, own, other, pass);
            offer_pass(all, other, own, pass);
            differs |= own ^ other;
        }
        all->divides[kept] = sample;
        kept += differs != 0;
    }
    all->divide_count = kept;
}

static uint32_t head_of(uint32_t *group, uint32_t basin)
{
    while (group[basin] != basin)
        basin = group[basin] = group[group[basin]];
    return basin;
}

/* Of groups that spill into each other, the last to be asked stays their head. */
static void join_groups(basins *all)
{
    uint32_t *roll = all->roll, *group = all->group;
    for (size_t i = all->head_count; i-- > 0;) {
        uint32_t basin = roll[i], head = head_of(group, all->beyond[basin]);
        if (head != basin) {
            group[basin] = all->beyond[basin] = head;
            roll[i] = roll[--all->head_count];
            roll[all->head_count] = basin;
        }
    }
    for (size_t i = all->head_count; i < all->pit_count; i++)
        group[roll[i]] = group[group[roll[i]]];
}

static void find_levels(dv_run *run, basins *all)
{
    all->level[OUTSIDE] = -INFINITY;
    all->group[OUTSIDE] = OUTSIDE;
    for (uint32_t basin = 1; basin <= all->pit_count; basin++)
        all->group[basin] = all->roll[basin - 1] = basin;
    while (all->head_count > 0) {
        find_passes(run, all);
        if (!dv_keep_going(run, 5.0 * (double)all->pit_count))
            return;
        join_groups(all);
    }
    for (size_t i = 0; i < all->pit_count; i++) {
        double *own = &all->level[all->roll[i]], beyond = all->level[all->beyond[all->roll[i]]];
        *own = beyond > *own ? beyond : *own;
    }
}

typedef struct {
    double *filled;
    const basins *all;
} flood_job;

static void flood(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const flood_job *job = context;
    for (size_t i = begin; i < end; i++) {
        double level = job->all->level[basin_of(job->all, i)], height = job->all->heights[i];
        job->filled[i] = level > height ? level : height;
    }
}

void dv_flow_fill(dv_run *run, double *filled, const dv_heightfield *ground, void *space)
{
    basins all = lay_out(ground, space);
    uint8_t *ways = (uint8_t *)all.divides; /* which are listed once the ways are done with */
    const dv_flow_steps steps = dv_flow_steps_of(ground);
    dv_flow_descend(run, ways, ground);
    label_forwards(run, &all, ways, &steps);
    label_backwards(run, &all);
    list_divides(run, &all);
    find_levels(run, &all);
    dv_parallel_for(run, flood, &(flood_job){filled, &all}, all.samples, 1);
}
