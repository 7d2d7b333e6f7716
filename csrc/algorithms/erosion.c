/* Erosion from coarse to fine (Schott and others 2024). The first stage cuts the great valleys, and
 * each later one halves the cells and adds smaller ones. Stages are sized by the map and not by its
 * samples, so more samples only add stages. Every number here is part of what a seed means. */
#include "algorithms/erosion.h"
#include "algorithms/streams.h"
#include "runtime/dispatch.h"
#include "simd/hash.h"

/* Stage 0 is only the start for stage 1, which is twice as many cells across. */
#define FIRST_ACROSS 31.5
enum { MOST_STAGES = 32 };

enum {
    SLIDES = 3,
    DRY_SLIDES = 24
}; /* pairs of passes of talus in a step, with water and without */
enum { REBOUND_BLUR = 25 }; /* in square cells of stage 1 */
#define REBOUND 2.8         /* over all the steps of stage 1 */
#define WIDEST_CHANNEL 20.0 /* after stage 1, which alone cuts the great valleys */

/* The sizes of the noise's features, in cells. */
#define PUSH_SCALE 6.0
#define ROUGHNESS_SCALE 3.0
#define ROCK_SCALE 7.0

typedef struct {
    int steps;
    double incision, aggradation, silting; /* over all its steps */
    double brook;
    double talus; /* of the user's: coarse slopes leave room for the detail to come */
} stage_plan;

/* From stage 1 on. Further stages repeat the last. */
// clang-format off
static const stage_plan PLANS[] = {
    {24, 1.90, 0.000, 0.0150, 2.0, 0.65},
    {16, 0.60, 0.100, 0.0100, 3.4, 0.74},
    {10, 0.30, 0.120, 0.0067, 5.7, 0.83},
    { 6, 0.20, 0.060, 0.0044, 9.5, 0.92},
    { 4, 0.12, 0.030, 0.0030,  16, 0.97},
    { 2, 0.07, 0.010, 0.0020,  27, 1.00},
    { 2, 0.05, 0.005, 0.0013,  45, 1.00},
};
// clang-format on

static stage_plan plan_of(size_t stage) { return PLANS[dv_min_size(stage, DV_LENGTH(PLANS)) - 1]; }

typedef struct {
    const dv_heightfield *ground;
    const dv_erosion *erosion;
    double lowest, relief; /* the heights that are 0 and 1 in a land */
    double extent;         /* the side of a square as large as the map */
    dv_stage stages[MOST_STAGES];
    size_t last;
    double done, work; /* in samples times steps */
} job;

/* A land of that many cells each way, as far as the ground has them. */
static dv_land land_of(const dv_heightfield *ground, double along_x, double along_y)
{
    along_x = fmin(fmax(round(along_x), 1), (double)(ground->x.samples - 1));
    along_y = fmin(fmax(round(along_y), 1), (double)(ground->y.samples - 1));
    double shape = (dv_axis_length(ground->x) / along_x) / (dv_axis_length(ground->y) / along_y);
    double dx = sqrt(fmin(fmax(shape, 1e-6), 1e6));
    return (dv_land){.columns = (size_t)along_x + 3,
                     .rows = (size_t)along_y + 3,
                     .dx = dx,
                     .dy = 1 / dx,
                     .across = sqrt(along_x * along_y)};
}

/* The last stage has the ground's own samples, and at least twice the cells of the one before. */
static void plan_stages(job *all)
{
    const dv_heightfield *ground = all->ground;
    dv_land whole = land_of(ground, INFINITY, INFINITY);
    double shape = sqrt(dv_axis_length(ground->x)) / sqrt(dv_axis_length(ground->y));
    for (size_t i = 0;; i++) {
        double across = i > 0 ? ldexp(FIRST_ACROSS, (int)i) : fmin(FIRST_ACROSS, whole.across / 2);
        dv_land land = land_of(ground, across * shape, across / shape);
        bool is_last = i > 0 && (land.across * sqrt(2) > whole.across || i + 1 == MOST_STAGES);
        all->stages[i].land = is_last ? whole : land;
        if (i > 0) {
            all->stages[i].land.coarser = &all->stages[i - 1].land;
            all->work += (plan_of(i).steps + 1.0) * (double)dv_land_samples(&all->stages[i].land);
        }
        if (is_last) {
            all->last = i;
            return;
        }
    }
}

static void measure_relief(dv_run *run, job *all)
{
    const dv_heightfield *ground = all->ground;
    double lowest = INFINITY, highest = -INFINITY;
    for (size_t i = 0; i < ground->x.samples * ground->y.samples && dv_loop_goes_on(run, i, 1);
         i++) {
        double height = ground->heights[i];
        if (isfinite(height))
            lowest = height < lowest ? height : lowest,
            highest = height > highest ? height : highest;
    }
    all->lowest = lowest;
    all->relief = highest > lowest ? highest - lowest : 1;
    if (all->relief > DV_MOST_RELIEF)
        dv_fail(run, DV_NO_RESULT);
}

static bool is_dry(const job *all) { return all->erosion->strength == 0; }

/* The ground that stands in for a hole wears like the rest. But without water nothing may slide
 * into it, where it would be lost. */
static void take_rows(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const job *all = context;
    const dv_land *land = &all->stages[all->last].land;
    const double *hardness = all->erosion->hardness;
    size_t columns = all->ground->x.samples;
    for (size_t row = begin; row < end; row++) {
        for (size_t i = row * columns, k = dv_land_index(land, 0, row); i < (row + 1) * columns;
             i++, k++) {
            double height = all->ground->heights[i];
            land->original[k] = isfinite(height) ? (height - all->lowest) / all->relief : NAN;
            land->softness[k] = hardness ? 1 - hardness[i] : 1;
            if (!isfinite(height) && is_dry(all))
                land->softness[k] = 0;
        }
    }
}

/* Gives every stage its original and its softness. A hole that is still open at the coarsest is as
 * low as the map gets, like a sea. */
static void take_ground(dv_run *run, job *all)
{
    for (size_t i = 0; i <= all->last; i++)
        dv_allocate_given(run, &all->stages[i]);
    dv_parallel_for(run, take_rows, all, all->ground->y.samples,
                    3.0 * (double)all->ground->x.samples);
    for (size_t i = all->last; i > 0; i--) {
        const dv_land *fine = &all->stages[i].land, *coarse = fine->coarser;
        dv_land_shrink(run, coarse->original, coarse, fine->original, fine);
        dv_land_shrink(run, coarse->softness, coarse, fine->softness, fine);
    }
    dv_allocate_rest(run, &all->stages[0]);
    const dv_land *first = &all->stages[0].land;
    for (size_t i = 0; run->status == DV_OK && i < dv_land_samples(first); i++)
        first->height[i] = first->original[i] = isnan(first->original[i]) ? 0 : first->original[i];
}

static dv_erosion_rates rates_of(const job *all, size_t stage)
{
    stage_plan plan = plan_of(stage);
    double strength = all->erosion->strength, unrest = fmin(strength, 1);
    double cell = all->extent / all->stages[stage].land.across;
    double share = stage == all->last ? 1 : 1 + unrest * (plan.talus - 1);
    return (dv_erosion_rates){
        .incision = strength * plan.incision / plan.steps,
        .aggradation = unrest * plan.aggradation / plan.steps,
        .silting = plan.silting / plan.steps,
        .channel = stage == 1 ? INFINITY : WIDEST_CHANNEL,
        .brook = plan.brook,
        .talus = fmin(fmax(share * all->erosion->talus * cell / all->relief, 1e-30), 1e30),
        .unrest = fmin(4 * strength, 1),
        .wear = unrest * unrest,
    };
}

/* Starts a stage from the one before, and frees that. */
static void refine(dv_run *run, dv_stage *stage, dv_stage *before, uint64_t seed)
{
    dv_land *land = &stage->land, *coarse = &before->land;
    dv_land_apply(run, dv_kernels->erosion_moved, coarse->water, coarse->height, coarse);
    dv_land_blur(run, coarse->water, coarse->water, coarse->load, coarse, 2);
    dv_allocate_rest(run, stage);
    if (run->status != DV_OK)
        return;
    dv_set_ring(coarse->original, coarse, dv_ghost_sloping);
    dv_set_ring(coarse->height, coarse, dv_ghost_sloping);
    dv_land_noise(run, land->load, land, PUSH_SCALE, dv_hash(seed, 0));
    dv_land_noise(run, land->graded, land, PUSH_SCALE, dv_hash(seed, 1));
    dv_land_noise(run, land->rock, land, ROUGHNESS_SCALE, dv_hash(seed, 2));
    dv_land_apply(run, dv_kernels->erosion_refine, land->height, land->rock, land);
    dv_free_stage(before);
    dv_land_noise(run, land->rock, land, ROCK_SCALE, dv_hash(seed, 3));
    dv_set_ring(land->rock, land, dv_ghost_level);
    dv_set_ring(land->softness, land, dv_ghost_level);
}

/* With a level ring, nothing slides over the border. */
static void crumble(dv_run *run, const dv_land *land, int times)
{
    for (int i = 0; i < times && run->status == DV_OK; i++) {
        dv_set_ring(land->height, land, dv_ghost_level);
        dv_land_apply(run, dv_kernels->erosion_crumble, land->load, land->height, land);
        dv_set_ring(land->load, land, dv_ghost_level);
        dv_land_apply(run, dv_kernels->erosion_crumble, land->height, land->load, land);
    }
}

/* Land rises as valleys lighten it, and the high ground most. So the peaks keep their height. */
static void rebound(dv_run *run, const dv_land *land, double rate)
{
    size_t samples = dv_land_samples(land);
    for (size_t i = 0; i < samples && run->status == DV_OK; i++)
        land->load[i] = fmax(land->original[i] - land->height[i], 0);
    dv_land_blur(run, land->load, land->load, land->graded, land, REBOUND_BLUR);
    for (size_t i = 0; i < samples && run->status == DV_OK; i++)
        land->height[i] +=
            rate * land->softness[i] * fmax(land->load[i], 0) * sqrt(fmax(land->original[i], 0));
}

static void report(dv_run *run, job *all, const dv_land *land)
{
    all->done += (double)dv_land_samples(land);
    dv_report(run, all->done / all->work);
}

static void erode_stage(dv_run *run, job *all, size_t index)
{
    dv_stage *stage = &all->stages[index];
    int steps = plan_of(index).steps;
    stage->land.rates = rates_of(all, index);
    refine(run, stage, stage - 1, dv_hash(all->erosion->seed, index));
    report(run, all, &stage->land);
    for (int step = 0; step < steps; step++) {
        if (!is_dry(all)) {
            dv_find_streams(run, stage);
            dv_run_streams(run, stage);
        }
        crumble(run, &stage->land, is_dry(all) ? DRY_SLIDES : SLIDES);
        if (index == 1)
            rebound(run, &stage->land, REBOUND * fmin(all->erosion->strength, 1) / steps);
        report(run, all, &stage->land);
    }
}

/* Sliding keeps the volume, but refining does so only nearly. So whichever is the more, of what was
 * gained and what was lost, is scaled down to the other. */
static void keep_volume(dv_run *run, const dv_land *land)
{
    if (run->status != DV_OK)
        return;
    size_t samples = dv_land_samples(land);
    dv_set_ring(land->original, land, dv_ghost_zero);
    dv_set_ring(land->height, land, dv_ghost_zero);
    double gained = 0, lost = 0;
    for (size_t i = 0; i < samples && dv_loop_goes_on(run, i, 2); i++) {
        double change = land->height[i] - land->original[i];
        gained += change > 0 ? change : 0;
        lost -= change < 0 ? change : 0;
    }
    double moved = fmin(gained, lost);
    for (size_t i = 0; i < samples && dv_loop_goes_on(run, i, 3); i++) {
        double change = land->height[i] - land->original[i];
        if (change != 0)
            land->height[i] = land->original[i] + change * (moved / (change > 0 ? gained : lost));
    }
}

typedef struct {
    const job *all;
    const dv_eroded *out;
} give_job;

/* The change is added to the user's heights, so that those which did not change keep their bits. */
static void give_rows(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const job *all = ((const give_job *)context)->all;
    const dv_eroded *out = ((const give_job *)context)->out;
    const dv_land *land = &all->stages[all->last].land;
    size_t columns = all->ground->x.samples;
    for (size_t row = begin; row < end; row++) {
        for (size_t i = row * columns, k = dv_land_index(land, 0, row); i < (row + 1) * columns;
             i++, k++) {
            double height = all->ground->heights[i], change = land->height[k] - land->original[k];
            bool is_hole = !isfinite(height);
            out->heights[i] = is_hole || change == 0 ? height : height + change * all->relief;
            out->flow[i] = is_hole ? 0 : land->area[k];
            out->sediment[i] = is_hole ? 0 : land->sediment[k] / DV_DEEP_SEDIMENT;
        }
    }
}

double dv_erosion_space(const dv_heightfield *ground)
{
    return DV_STAGE_BYTES * ((double)ground->x.samples + 2) * ((double)ground->y.samples + 2);
}

void dv_erode(dv_run *run, const dv_eroded *out, const dv_heightfield *ground,
              const dv_erosion *erosion)
{
    job all = {ground, erosion,
               .extent = sqrt(dv_axis_length(ground->x)) * sqrt(dv_axis_length(ground->y))};
    plan_stages(&all);
    measure_relief(run, &all);
    take_ground(run, &all);
    for (size_t i = 1; i <= all.last; i++)
        erode_stage(run, &all, i);
    dv_land *land = &all.stages[all.last].land;
    if (is_dry(&all)) {
        keep_volume(run, land);
        dv_find_streams(run, &all.stages[all.last]);
    }
    dv_free_working(&all.stages[all.last]);
    dv_land_apply(run, dv_kernels->erosion_flow, land->area, land->area, land);
    dv_parallel_for(run, give_rows, &(give_job){&all, out}, ground->y.samples,
                    5.0 * (double)ground->x.samples);
    for (size_t i = 0; i <= all.last; i++)
        dv_free_stage(&all.stages[i]);
}
