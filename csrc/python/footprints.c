/* Python has checked the sizes. What could lead outside an array is checked again here. */
#include "python/heightfield.h"

#include "algorithms/darts.h"
#include "algorithms/overlaps.h"
#include "algorithms/pads.h"
#include "algorithms/prune.h"
#include "algorithms/street.h"

#define WIDTH_OF(type) ((int)(sizeof(type) / sizeof(double)))

DV_BINDING(footprints_place)
{
    dv_input(call, "location", 3);
    dv_input(call, "rotation", 4);
    dv_input(call, "scale", 3);
    dv_input(call, "mesh", 0);
    dv_footprint_sizes sizes;
    sizes.halves = dv_lookup_table(call, "halves", 2, &sizes.count);
    dv_require_shape(call, sizes.count > 0, "at least one row");
    return dv_map_to_new(call, DV_FOOTPRINT_WIDTH, dv_kernels->footprints_place, &sizes, 8);
}

static const dv_footprint *read_footprints(dv_call *call, size_t *count)
{
    return (const dv_footprint *)dv_lookup_table(call, "footprints", DV_FOOTPRINT_WIDTH, count);
}

static void *space_for_tree(dv_call *call, size_t count)
{
    if (count >= UINT32_MAX)
        dv_refuse(call, PyExc_ValueError, "there must be fewer than 2**32 footprints, got %zu",
                  count);
    return dv_scratch(call, dv_footprint_tree_space(count));
}

/* None, or one for each row. */
static const int64_t *read_integers(dv_call *call, const char *name, size_t count)
{
    if (dv_skip_none(call))
        return NULL;
    PyArrayObject *array = dv_array(call, name);
    bool fits = dv_is_dense(array, 1, NPY_INT64) && (size_t)PyArray_SIZE(array) == count;
    dv_require_shape(call, fits, "a dense int64 for each row");
    return call->failed ? NULL : PyArray_DATA(array);
}

DV_BINDING(footprints_overlaps)
{
    dv_overlaps job = {0};
    const dv_footprint *footprints = read_footprints(call, &job.rows);
    dv_read_report(call);
    void *space = space_for_tree(call, job.rows);
    job.starts = dv_scratch(call, ((double)job.rows + 1) * sizeof *job.starts);
    double pairs = 0, cost = 300 * (double)job.rows;
    if (dv_start_work(call, cost)) {
        job.tree = dv_build_footprint_tree(&call->run, space, footprints, job.rows);
        pairs = dv_count_overlaps(&call->run, &job, (double)(dv_size_limit / sizeof *job.pairs));
        dv_end_work(call);
    }
    dv_require_room(call, pairs * sizeof *job.pairs, "the overlapping pairs found so far");
    npy_intp shape[] = {call->failed ? 0 : (npy_intp)pairs, 2};
    PyArrayObject *result = dv_new_array(call, 2, shape, NPY_INT64);
    if (dv_start_work(call, cost)) {
        job.pairs = PyArray_DATA(result);
        dv_list_overlaps(&call->run, &job);
        dv_end_work(call);
    }
    return dv_end(call, (PyObject *)result);
}

/* Takes the footprints, and those of obstacles. Returns whether each row overlaps an obstacle. */
DV_BINDING(footprints_blocked)
{
    size_t count, obstacle_count;
    const dv_footprint *footprints = read_footprints(call, &count);
    const dv_footprint *obstacles = read_footprints(call, &obstacle_count);
    void *space = space_for_tree(call, obstacle_count);
    PyArrayObject *blocked = dv_new_array(call, 1, &(npy_intp){(npy_intp)count}, NPY_BOOL);
    if (dv_start_work(call, 200 * (double)(count + obstacle_count))) {
        dv_footprint_tree tree =
            dv_build_footprint_tree(&call->run, space, obstacles, obstacle_count);
        dv_find_blocked(&call->run, PyArray_DATA(blocked), footprints, count, &tree);
        dv_end_work(call);
    }
    return dv_end(call, (PyObject *)blocked);
}

/* Takes the footprints, their ids and ranks, the obstacles' footprints, a function for progress,
 * and the integers to hash. Returns whether each row stays. */
DV_BINDING(footprints_prune)
{
    dv_pruning job = {0};
    size_t count;
    const dv_footprint *footprints = read_footprints(call, &count);
    job.ids = read_integers(call, "ids", count);
    job.ranks = read_integers(call, "rank", count);
    job.obstacles = read_footprints(call, &job.obstacle_count);
    if (!dv_skip_none(call))
        dv_read_report(call);
    job.key = dv_key(call);
    void *space = space_for_tree(call, count);
    PyArrayObject *stays = dv_new_array(call, 1, &(npy_intp){(npy_intp)count}, NPY_BOOL);
    if (dv_start_work(call, 200 * (double)(count + job.obstacle_count))) {
        job.tree = dv_build_footprint_tree(&call->run, space, footprints, count);
        job.rows = count, job.spare = space;
        dv_prune(&call->run, PyArray_DATA(stays), &job);
        dv_end_work(call);
    }
    return dv_end(call, (PyObject *)stays);
}

DV_BINDING(footprints_pads)
{
    dv_pads pads = {.ground = dv_read_heightfield(call)};
    size_t count, levels;
    pads.footprints = read_footprints(call, &count);
    pads.levels = dv_lookup_table(call, "levels", 0, &levels);
    dv_require_shape(call, levels == count, "one for each footprint");
    pads.apron = dv_number(call, "apron");
    pads.shoulder = dv_number(call, "shoulder");
    dv_read_report(call);
    void *space = space_for_tree(call, count);
    PyArrayObject *heights = dv_new_grid(call, &pads.ground, NPY_FLOAT64);
    if (dv_start_work(call, DV_THREAD_COST)) {
        dv_footprint_tree tree = dv_build_footprint_tree(&call->run, space, pads.footprints, count);
        dv_level_pads(&call->run, PyArray_DATA(heights), &pads, &tree);
        dv_end_work(call);
    }
    return dv_end(call, (PyObject *)heights);
}

/* Reads (x0, y0, x1, y1), the halves, the least and the most scale, and the integers to hash. */
static void read_species(dv_call *call, dv_species *species)
{
    double bounds[4], halves[4], scales[4];
    dv_numbers(call, "bounds", bounds, DV_FOUR, "4 numbers");
    dv_numbers(call, "halves", halves, DV_TWO, "2 numbers");
    dv_numbers(call, "scale", scales, DV_TWO, "2 numbers");
    dv_require(call, !call->failed && halves[0] > 0 && 0 < scales[0] && scales[0] <= scales[1],
               "positive, as must be the footprint");
    uint64_t key = dv_key(call);
    *species = (dv_species){0};
    if (!call->failed && !dv_plan_species(species, bounds, halves, scales, key))
        dv_refuse(call, dv_parameter_error,
                  "bounds must lie within 2.7e11 diameters of the origin, beyond which coordinates "
                  "are too coarse to keep plants apart");
}

/* Returns the numbers of a species' cells and of its blocks. */
DV_BINDING(footprints_blocks)
{
    dv_species species;
    read_species(call, &species);
    double cells = (double)species.cells.columns * (double)species.cells.rows;
    double blocks = (double)species.blocks.columns * (double)species.blocks.rows;
    return dv_end(call, call->failed ? NULL : dv_own(call, Py_BuildValue("dd", cells, blocks)));
}

/* Takes the first block, the number of them, and the species. Returns rows of dv_plant, and ids. */
DV_BINDING(footprints_grow)
{
    dv_plant_list lists[64] = {{0}};
    size_t first = dv_count(call, "first"), count = dv_count(call, "count");
    dv_species species;
    read_species(call, &species);
    double blocks = (double)species.blocks.columns * (double)species.blocks.rows;
    if (count > DV_LENGTH(lists) || (double)first + (double)count > blocks)
        dv_refuse(call, PyExc_ValueError, "there are no such blocks");
    if (dv_start_work(call, DV_THREAD_COST)) {
        dv_grow_blocks(&call->run, lists, &species, first, count);
        dv_end_work(call);
    }
    npy_intp shape[] = {0, WIDTH_OF(dv_plant)};
    for (size_t i = 0; i < DV_LENGTH(lists); i++)
        shape[0] += (npy_intp)lists[i].count;
    PyArrayObject *plants = dv_new_array(call, 2, shape, NPY_FLOAT64);
    PyArrayObject *ids = dv_new_array(call, 1, shape, NPY_INT64);
    for (size_t i = 0, done = 0; i < DV_LENGTH(lists); done += lists[i++].count) {
        size_t size = lists[i].count;
        if (size && !call->failed) {
            memcpy((dv_plant *)PyArray_DATA(plants) + done, lists[i].plants,
                   size * sizeof(dv_plant));
            memcpy((int64_t *)PyArray_DATA(ids) + done, lists[i].ids, size * sizeof(int64_t));
        }
        free(lists[i].plants), free(lists[i].ids);
    }
    return dv_end(call, call->failed ? NULL : dv_own(call, PyTuple_Pack(2, plants, ids)));
}

static void read_streets(dv_call *call, dv_streets *job)
{
    static const char *const SIDES[] = {"left", "right", "both", NULL};
    job->segments =
        (const dv_cubic *)dv_lookup_table(call, "cubics", DV_CUBIC_WIDTH, &job->segment_count);
    job->streets = (const dv_street *)dv_lookup_table(call, "streets", WIDTH_OF(dv_street),
                                                      &job->street_count);
    double segments = 0;
    for (size_t i = 0; i < job->street_count; i++)
        segments += fabs(job->streets[i].segments);
    dv_require_shape(call, segments == (double)job->segment_count, "those of the cubics");
    job->kinds = (const dv_building_kind *)dv_lookup_table(
        call, "meshes", WIDTH_OF(dv_building_kind), &job->kind_count);
    dv_require_shape(call, job->kind_count > 0, "at least one");
    job->setback = dv_number(call, "setback");
    job->gap = dv_number(call, "gap");
    int side = dv_choice(call, "side", SIDES);
    job->has_left = side != 1, job->has_right = side != 0;
    dv_read_report(call);
    job->key = dv_key(call);
}

/* Returns rows of dv_building, their ids, and how many of both are filled in. */
DV_BINDING(footprints_line_up)
{
    dv_streets job = {0};
    read_streets(call, &job);
    job.starts = dv_scratch(call, ((double)job.segment_count + 1) * sizeof *job.starts);
    job.lengths = dv_scratch(call, (double)job.segment_count * sizeof *job.lengths);
    size_t pieces = call->failed ? 0 : dv_count_street_pieces(&job);
    job.pieces = dv_scratch(call, (double)pieces * sizeof *job.pieces);
    job.strips = dv_scratch(call, (double)pieces * sizeof *job.strips);
    void *space = space_for_tree(call, pieces);
    double most = 0;
    if (dv_start_work(call, 100 * (double)pieces)) {
        most = dv_cut_streets(&call->run, &job);
        dv_end_work(call);
    }
    dv_require_room(call, most * sizeof(dv_building), "the result");
    npy_intp shape[] = {call->failed ? 0 : (npy_intp)most, WIDTH_OF(dv_building)};
    PyArrayObject *buildings = dv_new_array(call, 2, shape, NPY_FLOAT64);
    PyArrayObject *ids = dv_new_array(call, 1, shape, NPY_INT64);
    if (dv_start_work(call, 2000 * most)) {
        job.buildings = PyArray_DATA(buildings), job.ids = PyArray_DATA(ids);
        job.tree = dv_build_footprint_tree(&call->run, space, job.strips, pieces);
        dv_line_streets(&call->run, &job);
        dv_end_work(call);
    }
    PyObject *result =
        call->failed ? NULL : Py_BuildValue("OOn", buildings, ids, (Py_ssize_t)job.count);
    return dv_end(call, dv_own(call, result));
}

PyMethodDef dv_footprints_methods[] = {
    DV_METHOD(footprints_place), DV_METHOD(footprints_overlaps), DV_METHOD(footprints_blocked),
    DV_METHOD(footprints_prune), DV_METHOD(footprints_pads),     DV_METHOD(footprints_blocks),
    DV_METHOD(footprints_grow),  DV_METHOD(footprints_line_up),  {0},
};
