/* Drained areas, patches and lakes. */
#include "algorithms/drainage.h"

static double cell_area(const dv_heightfield *ground)
{
    return ground->x.spacing * ground->y.spacing;
}

typedef struct {
    double *areas;
    const uint8_t *ways;
    double cell;
} area_job;

static void count_own_cells(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const area_job job = *(const area_job *)context;
    for (size_t i = begin; i < end; i++)
        job.areas[i] = job.ways[i] != DV_FLOW_HOLE;
}

static void cells_to_areas(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const area_job job = *(const area_job *)context;
    for (size_t i = begin; i < end; i++)
        job.areas[i] *= job.cell;
}

/* Whole cells add up exactly, so each area is rounded only once. */
void dv_drainage_areas(dv_run *run, double *areas, const uint32_t *order, const uint8_t *ways,
                       const dv_heightfield *ground)
{
    area_job job = {areas, ways, cell_area(ground)};
    dv_parallel_for(run, count_own_cells, &job, dv_flow_samples(ground), 1);
    dv_flow_accumulate(run, areas, order, ways, ground);
    dv_parallel_for(run, cells_to_areas, &job, dv_flow_samples(ground), 0.5);
}

dv_patch dv_patch_in(void *space, const double *filled, const dv_heightfield *ground)
{
    dv_patch patch = {.members = space, .filled = filled, .ground = ground};
    patch.marks = (uint8_t *)(patch.members + dv_flow_samples(ground));
    patch.steps = dv_flow_steps_of(ground);
    return patch;
}

/* Taking a marked sample with all that adjoin it in its row keeps the search in the cache. */
static void gather_span(dv_patch *patch, size_t sample)
{
    uint8_t *restrict marks = patch->marks;
    const double *heights = patch->ground->heights;
    size_t count = patch->count;
    double deepest = patch->depth;
    while (marks[sample - 1] == DV_MARKED)
        sample--;
    for (; marks[sample] == DV_MARKED; sample++) {
        double depth = patch->level - heights[sample];
        deepest = depth > deepest ? depth : deepest;
        marks[sample] = DV_GATHERED;
        patch->members[count++] = (uint32_t)sample;
    }
    patch->count = count;
    patch->depth = deepest;
}

static void gather(dv_run *run, dv_patch *patch, size_t first)
{
    patch->count = 0;
    patch->level = patch->filled[first];
    patch->depth = 0;
    gather_span(patch, first);
    for (size_t i = 0; i < patch->count && dv_loop_goes_on(run, i + 1, 10); i++) {
        size_t sample = patch->members[i];
        DV_UNROLL
        for (int way = 0; way < DV_FLOW_NEIGHBORS; way++) {
            size_t neighbor = sample + patch->steps.offset[way];
            if (dv_flow_dy(way) != 0 && patch->marks[neighbor] == DV_MARKED)
                gather_span(patch, neighbor);
        }
    }
}

bool dv_next_patch(dv_run *run, dv_patch *patch)
{
    if (!dv_keep_going(run, 50.0 * (double)patch->count))
        return false;
    size_t samples = dv_flow_samples(patch->ground), from = patch->count ? patch->members[0] : 0;
    const uint8_t *mark = memchr(patch->marks + from, DV_MARKED, samples - from);
    if (mark)
        gather(run, patch, (size_t)(mark - patch->marks));
    return mark && run->status == DV_OK;
}

typedef struct {
    double *water;
    const dv_patch *lake;
} lake_job;

static void mark_wet_rows(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const lake_job *job = context;
    const dv_heightfield *ground = job->lake->ground;
    size_t columns = ground->x.samples;
    for (size_t row = begin; row < end; row++) {
        const double *filled = job->lake->filled + row * columns;
        const double *bed = ground->heights + row * columns;
        uint8_t *restrict marks = job->lake->marks + row * columns;
        double *restrict water = job->water + row * columns;
        bool is_inner = row > 0 && row + 1 < ground->y.samples;
        for (size_t i = 0; i < columns; i++) {
            marks[i] = (is_inner & (filled[i] > bed[i])) ? DV_MARKED : DV_UNMARKED;
            water[i] = NAN;
        }
        marks[0] = marks[columns - 1] = DV_UNMARKED;
    }
}

void dv_drainage_lakes(dv_run *run, double *water, const double *filled,
                       const dv_heightfield *ground, double min_depth, double min_area, void *space)
{
    dv_patch lake = dv_patch_in(space, filled, ground);
    dv_parallel_for(run, mark_wet_rows, &(lake_job){water, &lake}, ground->y.samples,
                    2.0 * (double)ground->x.samples);
    while (dv_next_patch(run, &lake)) {
        if (lake.depth < min_depth || (double)lake.count * cell_area(ground) < min_area)
            continue;
        for (size_t i = 0; i < lake.count && dv_loop_goes_on(run, i + 1, 3); i++)
            water[lake.members[i]] = lake.level;
    }
}
