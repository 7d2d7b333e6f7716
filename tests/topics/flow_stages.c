/* Runs the four stages of algorithms/flow.h on the portable back end, for test_flow.py.
 *
 * It works in a folder, where each array is a raw file. Arguments: rows, columns, two spacings.
 */
#define DV_USE_BASELINE
#include "kernels/flow.c"

#include "algorithms/flow.h"
#include "runtime/dispatch.h"

#include <stdio.h>

const dv_kernel_table *dv_kernels = &(dv_kernel_table){.flow_descend = flow_descend};

static void *load(const char *name, size_t size, size_t count)
{
    void *array = malloc(size * count);
    FILE *file = fopen(name, "rb");
    if (!array || !file || fread(array, size, count, file) != count || fclose(file))
        exit(1);
    return array;
}

static void save(const char *name, const void *array, size_t size, size_t count)
{
    FILE *file = fopen(name, "wb");
    if (!file || fwrite(array, size, count, file) != count || fclose(file))
        exit(1);
}

int main(int argc, char **argv)
{
    if (argc != 5)
        return 1;
    dv_heightfield ground = {.y = {0, atof(argv[4]), (size_t)atoi(argv[1])},
                             .x = {0, atof(argv[3]), (size_t)atoi(argv[2])}};
    size_t samples = dv_flow_samples(&ground), bytes = (size_t)dv_flow_space(samples);
    double *heights = load("heights", 8, samples), *filled = load("heights", 8, samples);
    double *amounts = load("amounts", 8, samples);
    uint32_t *order = malloc(4 * samples);
    uint8_t *ways = malloc(samples), *space = malloc(bytes);

    dv_run run = {0};
    ground.heights = filled; /* in place */
    dv_flow_fill(&run, filled, &ground, memset(space, 0xA5, bytes));
    ground.heights = heights;
    dv_flow_route(&run, ways, filled, &ground, memset(space, 0xA5, bytes));
    dv_flow_order(&run, order, ways, &ground, memset(space, 0xA5, bytes));
    dv_flow_accumulate(&run, amounts, order, ways, &ground);

    save("filled", filled, 8, samples);
    save("ways", ways, 1, samples);
    save("order", order, 4, samples);
    save("totals", amounts, 8, samples);
    free(heights), free(filled), free(amounts), free(order), free(ways), free(space);
    return run.status;
}
