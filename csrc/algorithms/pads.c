#include "algorithms/pads.h"
#include "runtime/dispatch.h"

typedef struct {
    double *heights;
    const dv_pads *pads;
    const dv_footprint_tree *tree;
    size_t first; /* tile */
} pad_job;

typedef struct {
    const dv_footprint_tree *tree;
    dv_keyed *rows; /* or NULL, only to count them */
    size_t count;
} pad_list;

static void list_pad(void *context, size_t slot)
{
    pad_list *list = context;
    if (list->rows)
        list->rows[list->count].key = dv_row_in(list->tree, slot);
    list->count++;
}

/* Whatever reaches the tile overlaps this. */
static dv_footprint around_tile(const dv_pads *pads, size_t row, size_t column)
{
    const double half = DV_PAD_SIDE / 2;
    dv_grid_axis x = pads->ground.x, y = pads->ground.y;
    double reach = (pads->apron + pads->shoulder) * 1.01;
    return (dv_footprint){.x = x.origin + ((double)column + half) * x.spacing,
                          .y = y.origin + ((double)row + half) * y.spacing,
                          .cosine = 1,
                          .half_x = (half + 1) * x.spacing + reach,
                          .half_y = (half + 1) * y.spacing + reach};
}

static void level_tile(dv_run *run, const pad_job *job, size_t row, size_t column)
{
    dv_footprint around = around_tile(job->pads, row, column);
    pad_list list = {job->tree, NULL, 0};
    dv_kernels->footprints_search(job->tree, &around, 0, list_pad, &list);
    size_t count = list.count;
    if (!count)
        return;
    list = (pad_list){job->tree, (dv_keyed *)dv_allocate_doubles(run, 2 * count), 0};
    if (!list.rows)
        return;
    dv_kernels->footprints_search(job->tree, &around, 0, list_pad, &list);
    dv_sort(run, list.rows, list.rows + count, count);
    uint32_t *near = (uint32_t *)(list.rows + count);
    for (size_t i = 0; i < count; i++)
        near[i] = list.rows[i].key;
    dv_kernels->pads_level(job->heights, job->pads, row, column, near, count);
    free(list.rows);
}

static void level_tiles(void *context, size_t begin, size_t end, dv_run *run)
{
    const pad_job *job = context;
    size_t across = dv_ceil_div(job->pads->ground.x.samples, DV_PAD_SIDE);
    for (size_t tile = job->first + begin; tile < job->first + end; tile++)
        level_tile(run, job, tile / across * DV_PAD_SIDE, tile % across * DV_PAD_SIDE);
}

static void copy_rows(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const pad_job *job = context;
    size_t columns = job->pads->ground.x.samples;
    memcpy(job->heights + begin * columns, job->pads->ground.heights + begin * columns,
           (end - begin) * columns * sizeof(double));
}

void dv_level_pads(dv_run *run, double *heights, const dv_pads *pads, const dv_footprint_tree *tree)
{
    enum { STINT = 1024 };
    size_t rows = pads->ground.y.samples, columns = pads->ground.x.samples;
    size_t tiles = dv_ceil_div(rows, DV_PAD_SIDE) * dv_ceil_div(columns, DV_PAD_SIDE);
    pad_job job = {heights, pads, tree, 0};
    dv_parallel_for(run, copy_rows, &job, rows, (double)columns);
    double cost = 2000 + 1000 * (double)tree->count / (double)tiles;
    for (; job.first < tiles; job.first += STINT) {
        dv_report(run, (double)job.first / (double)tiles);
        dv_parallel_for(run, level_tiles, &job, dv_min_size(STINT, tiles - job.first), cost);
    }
}
