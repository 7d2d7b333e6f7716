#include "algorithms/land.h"
#include "algorithms/flow.h"
#include "algorithms/fractal.h"
#include "runtime/dispatch.h"

/* Kernels run over whole tiles, and read one row and one sample further either way. There is always
 * a sample to spare, on which the queue of a full `order` may scribble. */
static size_t tiled_samples(const dv_land *land)
{
    return dv_round_up(dv_land_samples(land) + 1, DV_TILE);
}

static size_t margin(const dv_land *land) { return dv_round_up(land->columns + 1, 8); }

/* Lays out that many grids, with a margin between them, and then `extra` bytes for each sample. */
static void *allocate_grids(dv_run *run, const dv_land *land, double **const *grids, size_t count,
                            size_t extra)
{
    size_t each = tiled_samples(land) + margin(land);
    double *block = NULL;
    if (run->status == DV_OK)
        block = calloc(each + margin(land), count * sizeof *block + extra);
    if (!block)
        dv_fail(run, DV_NO_MEMORY);
    for (size_t i = 0; block && i < count; i++)
        *grids[i] = block + margin(land) + i * each;
    return block;
}

void dv_allocate_given(dv_run *run, dv_stage *stage)
{
    dv_land *land = &stage->land;
    double **const given[] = {&land->original, &land->softness};
    stage->given = allocate_grids(run, land, given, DV_LENGTH(given), 0);
}

void dv_allocate_rest(dv_run *run, dv_stage *stage)
{
    dv_land *land = &stage->land;
    double **const kept[] = {&land->height, &land->sediment, &land->area};
    double **const working[] = {&land->rock, &land->water, &land->load, &land->graded};
    size_t extra = sizeof *stage->order + sizeof *land->ways + sizeof *land->outflow;
    stage->kept = allocate_grids(run, land, kept, DV_LENGTH(kept), 0);
    stage->working = allocate_grids(run, land, working, DV_LENGTH(working), extra);
    if (!stage->working)
        return;
    size_t samples = tiled_samples(land);
    stage->space = land->load;
    stage->order = (uint32_t *)(land->graded + samples + margin(land));
    land->ways = (uint8_t *)(stage->order + samples);
    land->outflow = (dv_outflow *)(land->ways + samples);
}

void dv_free_working(dv_stage *stage)
{
    free(stage->working);
    stage->working = NULL;
}

void dv_free_stage(dv_stage *stage)
{
    dv_free_working(stage);
    free(stage->kept);
    free(stage->given);
    stage->kept = stage->given = NULL;
}

double dv_ghost_zero(double border, double inner, const dv_land *land)
{
    (void)border, (void)inner, (void)land;
    return 0;
}

double dv_ghost_level(double border, double inner, const dv_land *land)
{
    (void)inner, (void)land;
    return border;
}

double dv_ghost_sloping(double border, double inner, const dv_land *land)
{
    (void)land;
    return border + (border - inner);
}

void dv_set_ring(double *grid, const dv_land *land, dv_ghost_rule *rule)
{
    size_t line = land->columns;
    double *last = grid + (land->rows - 1) * line;
    for (double *row = grid + line; row < last; row += line) {
        row[0] = rule(row[1], row[2], land);
        row[line - 1] = rule(row[line - 2], row[line - 3], land);
    }
    for (size_t i = 0; i < line; i++) {
        grid[i] = rule(grid[i + line], grid[i + 2 * line], land);
        last[i] = rule((last - line)[i], (last - 2 * line)[i], land);
    }
}

typedef struct {
    dv_land_kernel *kernel;
    double *out;
    const double *in;
    const dv_land *land;
} kernel_job;

static void apply_to_tiles(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const kernel_job *job = context;
    job->kernel(job->out, job->in, job->land, begin * DV_TILE, end * DV_TILE);
}

void dv_land_apply(dv_run *run, dv_land_kernel *kernel, double *out, const double *in,
                   const dv_land *land)
{
    kernel_job job = {kernel, out, in, land};
    dv_parallel_for(run, apply_to_tiles, &job, tiled_samples(land) / DV_TILE, 3.0 * DV_TILE);
}

void dv_land_blur(dv_run *run, double *out, double *in, double *spare, const dv_land *land,
                  int times)
{
    for (int i = 0; i < times && run->status == DV_OK; i++, in = out) {
        dv_set_ring(in, land, dv_ghost_sloping);
        dv_land_apply(run, dv_kernels->erosion_blur, spare, in, land);
        dv_set_ring(spare, land, dv_ghost_sloping);
        dv_land_apply(run, dv_kernels->erosion_blur, out, spare, land);
    }
}

typedef struct {
    double *out;
    dv_fractal_field field;
} noise_job;

static void fill_with_noise(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const noise_job *job = context;
    for (size_t first = begin * DV_TILE; first < end * DV_TILE; first += DV_TILE) {
        dv_kernels->heightfield_fractal(&(dv_batch){
            .out = {job->out + first}, .first = first, .count = DV_TILE, .params = &job->field});
    }
}

void dv_land_noise(dv_run *run, double *out, const dv_land *land, double scale, uint64_t seed)
{
    dv_heightfield grid = dv_land_grid(land, NULL);
    noise_job job = {out, {.x = grid.x, .y = grid.y, .amplitude = 1}};
    dv_fractal_recipe recipe = {seed,           DV_SIMPLEX,      .axes = 2,  .octaves = 1,
                                .scale = scale, .lacunarity = 2, .gain = 0.5};
    dv_plan_fractal(&job.field.noise, &recipe);
    dv_parallel_for(run, fill_with_noise, &job, tiled_samples(land) / DV_TILE, 2.0 * DV_TILE);
}

/* A tent over the finer samples. It narrows towards the border, to stay centred. */
typedef struct {
    size_t first, last;
    double middle, reach;
} tent;

static tent tent_over(size_t sample, size_t coarse, size_t fine)
{
    double last = (double)(fine - 3), reach = last / (double)(coarse - 3);
    double middle = (double)sample * last / (double)(coarse - 3);
    reach = fmin(reach, fmin(middle, last - middle) + 1);
    return (tent){(size_t)(middle - reach + 1), (size_t)ceil(middle + reach - 1), middle, reach};
}

DV_INLINE double tent_weight(tent over, size_t sample)
{
    return over.reach - fabs((double)(ptrdiff_t)sample - over.middle);
}

typedef struct {
    double *out;
    const double *in;
    const dv_land *land, *finer;
} shrink_job;

static void shrink_rows(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const shrink_job *job = context;
    const dv_land *land = job->land, *finer = job->finer;
    for (size_t row = begin; row < end; row++) {
        tent y = tent_over(row, land->rows, finer->rows);
        for (size_t column = 0; column < land->columns - 2; column++) {
            tent x = tent_over(column, land->columns, finer->columns);
            double sum = 0, total = 0;
            for (size_t j = y.first; j <= y.last; j++) {
                for (size_t i = x.first; i <= x.last; i++) {
                    double value = job->in[dv_land_index(finer, i, j)];
                    double weight = tent_weight(x, i) * tent_weight(y, j);
                    if (!isnan(value))
                        sum += weight * value, total += weight;
                }
            }
            job->out[dv_land_index(land, column, row)] = total > 0 ? sum / total : NAN;
        }
    }
}

void dv_land_shrink(dv_run *run, double *out, const dv_land *land, const double *in,
                    const dv_land *finer)
{
    shrink_job job = {out, in, land, finer};
    dv_parallel_for(run, shrink_rows, &job, land->rows - 2, 25.0 * (double)land->columns);
}
