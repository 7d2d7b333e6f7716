#include "algorithms/poisson.h"
#include "runtime/dispatch.h"
#include "simd/hash.h"

enum {
    BLOCK_SIDE = 256,
    RIM = 3, /* only so many cells along each edge can have a point out of bounds */
};

#define HAS_POINT 0x80000000u

bool dv_poisson_plan(dv_poisson *job, const double bounds[4], double radius, uint64_t seed)
{
    /* The extra 2^-11 outweighs the rounding of coordinates, even at the end of the reach. */
    job->side = radius * 0.7071067811865476 * (1 + 0x1p-11);
    uint64_t radius_bits;
    memcpy(&radius_bits, &radius, sizeof radius_bits);
    uint64_t key = dv_hash(dv_hash(0x706F6973736F6Eu, seed), radius_bits);
    job->key = dv_hash(key, 0), job->id_key = dv_hash(key, 1);

    double first[2], count[2];
    for (int axis = 0; axis < 2; axis++) {
        job->low[axis] = bounds[axis], job->high[axis] = bounds[2 + axis];
        /* Rounding can carry a point over the edge of its cell, so one more on either side. */
        first[axis] = floor(job->low[axis] / job->side) - 1;
        count[axis] = floor(job->high[axis] / job->side) + 2 - first[axis];
        if (!(first[axis] > -DV_POISSON_REACH && first[axis] + count[axis] < DV_POISSON_REACH))
            return false;
    }
    bool is_empty = !(job->low[0] < job->high[0] && job->low[1] < job->high[1]);
    job->cells = (dv_cell_block){(int64_t)first[0], (int64_t)first[1],
                                 is_empty ? 0 : (size_t)count[0], is_empty ? 0 : (size_t)count[1]};
    return true;
}

static double place_of(const dv_poisson *job, int64_t cell, uint32_t steps)
{
    return ((double)cell + (double)(steps % DV_POISSON_STEPS) / DV_POISSON_STEPS) * job->side;
}

/* Within each region of 2^31 by 2^31 cells, one of them centred on the origin, this is one to one:
 * every step can be undone modulo 2^63. */
static int64_t id_of(const dv_poisson *job, int64_t x, int64_t y)
{
    uint64_t u = (uint64_t)x + (1u << 30), v = (uint64_t)y + (1u << 30);
    uint64_t id = dv_hash(dv_hash(job->id_key, u >> 31), v >> 31);
    id = (id + ((v & INT32_MAX) << 31 | (u & INT32_MAX))) & INT64_MAX;
    id = (id ^ id >> 30) * 0xBF58476D1CE4E5B9u & INT64_MAX;
    id = (id ^ id >> 27) * 0x94D049BB133111EBu & INT64_MAX;
    return (int64_t)(id ^ id >> 31);
}

static bool is_within(const dv_poisson *job, int64_t cell_x, int64_t cell_y, uint32_t point)
{
    double x = place_of(job, cell_x, point), y = place_of(job, cell_y, point >> 16);
    return job->low[0] <= x && x < job->high[0] && job->low[1] <= y && y < job->high[1];
}

static void keep_points(const dv_poisson *job, const dv_poisson_planes *planes, dv_cell_block block)
{
    dv_cell_block all = job->cells;
    size_t left = (size_t)(block.x - all.x), top = (size_t)(block.y - all.y);
    for (size_t row = 0; row < block.rows; row++) {
        const uint32_t *places =
            planes->accepted + (row + DV_POISSON_MARGIN) * planes->stride + DV_POISSON_MARGIN;
        uint32_t *out = job->points + (top + row) * all.columns + left;
        for (uint32_t i = 0; i < block.columns; i++) {
            bool is_vacant =
                (places[i] ^ dv_poisson_corner(i + DV_POISSON_MARGIN, 0)) & DV_POISSON_VACANT;
            out[i] = is_vacant ? 0 : HAS_POINT | (places[i] & DV_POISSON_WITHIN);
        }
        bool on_rim = top + row < RIM || top + row + RIM >= all.rows;
        for (size_t i = 0; i < block.columns; i++) {
            if ((on_rim || left + i < RIM || left + i + RIM >= all.columns) &&
                !is_within(job, block.x + (int64_t)i, block.y + (int64_t)row, out[i]))
                out[i] = 0;
        }
    }
}

static void solve_blocks(void *context, size_t begin, size_t end, dv_run *run)
{
    const dv_poisson *job = context;
    dv_cell_block all = job->cells;
    size_t stride =
        dv_min_size(all.columns, BLOCK_SIDE) + 2 * DV_POISSON_MARGIN + dv_kernels->padding;
    size_t size = stride * (dv_min_size(all.rows, BLOCK_SIDE) + 2 * DV_POISSON_MARGIN);
    uint32_t *space = calloc(3 * size, sizeof *space); /* lanes that overrun a row read all of it */
    if (!space) {
        dv_fail(run, DV_NO_MEMORY);
        return;
    }
    dv_poisson_planes planes = {space, space + size, space + 2 * size, stride};
    size_t across = dv_ceil_div(all.columns, BLOCK_SIDE);
    for (size_t i = begin; i < end; i++) {
        size_t column = i % across * BLOCK_SIDE, row = i / across * BLOCK_SIDE;
        dv_cell_block block = {all.x + (int64_t)column, all.y + (int64_t)row,
                               dv_min_size(all.columns - column, BLOCK_SIDE),
                               dv_min_size(all.rows - row, BLOCK_SIDE)};
        dv_kernels->poisson_block(&planes, &block, job->key);
        keep_points(job, &planes, block);
    }
    free(space);
}

static size_t cell_count(const dv_poisson *job) { return job->cells.columns * job->cells.rows; }

size_t dv_poisson_solve(dv_run *run, dv_poisson *job)
{
    size_t columns = job->cells.columns, rows = job->cells.rows, total = 0;
    size_t block_cells = (dv_min_size(columns, BLOCK_SIDE) + DV_POISSON_MARGIN) *
                         (dv_min_size(rows, BLOCK_SIDE) + DV_POISSON_MARGIN);
    dv_parallel_for(run, solve_blocks, job,
                    dv_ceil_div(columns, BLOCK_SIDE) * dv_ceil_div(rows, BLOCK_SIDE),
                    DV_POISSON_COST * (double)block_cells);
    for (size_t i = 0; i < cell_count(job) && dv_keep_going(run, DV_POISSON_CHUNK);) {
        job->starts[i / DV_POISSON_CHUNK] = total;
        for (size_t end = dv_min_size(i + DV_POISSON_CHUNK, cell_count(job)); i < end; i++)
            total += job->points[i] != 0;
    }
    return total;
}

static void list_chunks(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const dv_poisson *job = context;
    size_t columns = job->cells.columns, next = job->starts[begin];
    size_t last = dv_min_size(end * DV_POISSON_CHUNK, cell_count(job));
    for (size_t first = begin * DV_POISSON_CHUNK, count; first < last; first += count) {
        /* Found first and written afterwards, as a branch on each would be mispredicted. */
        size_t found[BLOCK_SIDE], size = 0, column = first % columns;
        const uint32_t *points = job->points + first;
        count = dv_min_size(dv_min_size(BLOCK_SIDE, columns - column), last - first);
        for (size_t i = 0; i < count; i++) {
            found[size] = i;
            size += points[i] != 0;
        }
        int64_t y = job->cells.y + (int64_t)(first / columns);
        for (size_t k = 0; k < size; k++, next++) {
            int64_t x = job->cells.x + (int64_t)(column + found[k]);
            job->locations[3 * next] = place_of(job, x, points[found[k]]);
            job->locations[3 * next + 1] = place_of(job, y, points[found[k]] >> 16);
            job->locations[3 * next + 2] = 0;
            job->ids[next] = id_of(job, x, y);
        }
    }
}

void dv_poisson_list(dv_run *run, dv_poisson *job)
{
    dv_parallel_for(run, list_chunks, job, dv_ceil_div(cell_count(job), DV_POISSON_CHUNK),
                    6.0 * DV_POISSON_CHUNK);
}
