#include "algorithms/darts.h"
#include "runtime/dispatch.h"
#include "simd/hash.h"

/* Enough for discs of one size. Shapes that are smaller than their cell get more, in proportion. */
#define FEWEST_ROUNDS 12

static size_t rounds_for(const dv_darts *darts)
{
    const double pi = 3.141592653589793;
    double mean_square = ((darts->least + 1.0) * darts->least + 1) / 3;
    double area = (darts->is_box ? 4 : pi) * darts->half_x * darts->half_y * mean_square;
    return (size_t)dv_clamp(FEWEST_ROUNDS * pi / 4 / area + 0.5, FEWEST_ROUNDS, DV_MOST_ROUNDS);
}

bool dv_plan_species(dv_species *species, const double bounds[4], const double halves[2],
                     const double scales[2], uint64_t key)
{
    bool is_box = halves[1] > 0;
    double half_x = halves[0], half_y = is_box ? halves[1] : half_x;
    double reach = scales[1] * (is_box ? sqrt(half_x * half_x + half_y * half_y) : half_x);
    double side = 2 * reach * (1 + 4 * DV_DART_SLACK), least = scales[0] / scales[1];
    for (int i = 0; i < 2; i++)
        key = dv_hash_number(dv_hash_number(key, halves[i]), scales[i]);
    *species = (dv_species){.side = side, .least = scales[0], .most = scales[1]};
    species->darts = (dv_darts){.key = key,
                                .is_box = is_box,
                                .half_x = (float)(half_x * scales[1] / side),
                                .half_y = (float)(half_y * scales[1] / side),
                                .least = (float)least};
    species->darts.rounds = rounds_for(&species->darts);

    double first[2], count[2], first_block[2], blocks[2];
    for (int axis = 0; axis < 2; axis++) {
        species->low[axis] = bounds[axis], species->high[axis] = bounds[2 + axis];
        /* Rounding can carry a plant over the edge of its cell, so one more on either side. */
        double last = floor(species->high[axis] / side) + 1;
        first[axis] = floor(species->low[axis] / side) - 1;
        if (!(first[axis] > -DV_DART_REACH && last < DV_DART_REACH))
            return false;
        count[axis] = last + 1 - first[axis];
        first_block[axis] = floor(first[axis] / DV_DART_BLOCK);
        blocks[axis] = floor(last / DV_DART_BLOCK) + 1 - first_block[axis];
    }
    if (bounds[0] < bounds[2] && bounds[1] < bounds[3]) {
        species->cells = (dv_cell_block){(int64_t)first[0], (int64_t)first[1], (size_t)count[0],
                                         (size_t)count[1]};
        species->blocks = (dv_cell_block){(int64_t)first_block[0], (int64_t)first_block[1],
                                          (size_t)blocks[0], (size_t)blocks[1]};
    }
    return true;
}

/* Narrows `count` cells from `first` on to those in one block. */
static void clip_to_block(int64_t *first, size_t *count, int64_t block)
{
    int64_t low = block * DV_DART_BLOCK, high = low + DV_DART_BLOCK, end = *first + (int64_t)*count;
    *first = *first > low ? *first : low;
    *count = (size_t)((end < high ? end : high) - *first);
}

static void list_plant(dv_plant_list *list, const dv_species *species, int64_t x, int64_t y,
                       uint64_t hash)
{
    double growth = dv_dart_growth(&species->darts, (double)dv_dart_size(hash) / DV_DART_STEPS);
    dv_plant plant = {.x = ((double)x + (double)dv_dart_x(hash) / DV_DART_STEPS) * species->side,
                      .y = ((double)y + (double)dv_dart_y(hash) / DV_DART_STEPS) * species->side,
                      .yaw = dv_dart_yaw(hash) * (360.0 / DV_DART_YAWS),
                      .scale = species->least + (species->most - species->least) * growth,
                      .draw = dv_hash_fraction(dv_hash(hash, 0))};
    list->plants[list->count] = plant;
    list->ids[list->count] = dv_hash_id(dv_hash(hash, 1));
    list->count += species->low[0] <= plant.x && plant.x < species->high[0] &&
                   species->low[1] <= plant.y && plant.y < species->high[1];
}

static bool list_plants(dv_plant_list *list, const dv_species *species,
                        const dv_dart_planes *planes, dv_cell_block block)
{
    size_t corner = 2 * species->darts.rounds * (planes->stride + 1), most = 1;
    for (size_t row = 0; row < block.rows; row++) {
        for (size_t i = 0; i < block.columns; i++)
            most += planes->filled[corner + row * planes->stride + i];
    }
    list->plants = malloc(most * sizeof *list->plants);
    list->ids = malloc(most * sizeof *list->ids);
    if (!list->plants || !list->ids)
        return false;
    for (size_t row = 0; row < block.rows; row++) {
        int64_t x = block.x, y = block.y + (int64_t)row;
        uint64_t keys[DV_MOST_ROUNDS];
        for (size_t round = 0; round < species->darts.rounds; round++)
            keys[round] = dv_hash(dv_hash(species->darts.key, round), (uint64_t)y);
        const uint32_t *rounds = planes->rounds + corner + row * planes->stride;
        for (size_t i = 0; i < block.columns; i++, x++) {
            for (uint32_t bits = rounds[i]; bits; bits &= bits - 1)
                list_plant(list, species, x, y, dv_hash(keys[dv_lowest_bit(bits)], (uint64_t)x));
        }
    }
    return true;
}

static bool grow_block(dv_plant_list *list, const dv_species *species, size_t index)
{
    _Static_assert(DV_DART_BLOCK + 4 * DV_MOST_ROUNDS <= 256, "the kernel takes no more rows");
    const dv_darts *darts = &species->darts;
    dv_cell_block block = species->cells, all = species->blocks;
    clip_to_block(&block.x, &block.columns, all.x + (int64_t)(index % all.columns));
    clip_to_block(&block.y, &block.rows, all.y + (int64_t)(index / all.columns));

    size_t stride = block.columns + 4 * darts->rounds + dv_kernels->padding;
    size_t size = stride * (block.rows + 4 * darts->rounds);
    size_t shapes = (1 + dv_dart_slots(darts)) * dv_dart_fields(darts) * size;
    float *space = calloc(shapes + 3 * size, sizeof *space);
    if (!space)
        return false;
    dv_dart_planes planes = {.shapes = space,
                             .priority = space + shapes,
                             .rounds = (uint32_t *)(space + shapes + size),
                             .filled = (uint8_t *)(space + shapes + 2 * size),
                             .stride = stride,
                             .size = size};
    dv_kernels->darts_block(&planes, &block, darts);
    bool is_listed = list_plants(list, species, &planes, block);
    free(space);
    return is_listed;
}

typedef struct {
    dv_plant_list *lists;
    const dv_species *species;
    size_t first;
} growth;

static void grow_some(void *context, size_t begin, size_t end, dv_run *run)
{
    const growth *job = context;
    for (size_t i = begin; i < end; i++) {
        if (!grow_block(&job->lists[i], job->species, job->first + i))
            dv_fail(run, DV_NO_MEMORY);
    }
}

void dv_grow_blocks(dv_run *run, dv_plant_list *lists, const dv_species *species, size_t first,
                    size_t count)
{
    double cost = 10.0 * DV_DART_BLOCK * DV_DART_BLOCK * (double)species->darts.rounds;
    dv_parallel_for(run, grow_some, &(growth){lists, species, first}, count, cost);
}
