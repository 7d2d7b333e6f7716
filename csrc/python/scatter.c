#include "python/call.h"

#include "kernels/scatter.h"
#include "algorithms/point_tree.h"
#include "algorithms/poisson.h"
#include "algorithms/polygon.h"
#include "simd/hash.h"

/* Takes (x0, y0, x1, y1), the radius and the seed. Returns the locations and the ids. */
DV_BINDING(scatter_poisson)
{
    double bounds[4];
    dv_numbers(call, "bounds", bounds, DV_FOUR, "4 numbers");
    double radius = dv_positive(call, "radius");
    dv_require(call, radius >= 1e-100 && radius <= 1e100, "from 1e-100 to 1e100");
    uint64_t seed = dv_bits(call, "seed");
    dv_poisson job = {0};
    if (!call->failed && !dv_poisson_plan(&job, bounds, radius, seed))
        dv_refuse(call, dv_parameter_error,
                  "bounds must lie within 7.7e11 radii of the origin, beyond which coordinates are "
                  "too coarse to keep points apart");
    double cells = (double)job.cells.columns * (double)job.cells.rows;
    double area = (bounds[2] - bounds[0]) / radius * ((bounds[3] - bounds[1]) / radius);
    dv_require_room(call, cells > 0 ? 0.6 * area * 4 * sizeof(double) : 0, "the result");
    job.points = dv_scratch(call, cells * sizeof *job.points);
    job.starts = dv_scratch(call, (cells / DV_POISSON_CHUNK + 1) * sizeof *job.starts);

    npy_intp shape[] = {0, 3};
    if (dv_start_work(call, DV_POISSON_COST * (cells + DV_POISSON_CHUNK))) {
        shape[0] = (npy_intp)dv_poisson_solve(&call->run, &job);
        dv_end_work(call);
    }
    PyArrayObject *locations = dv_new_array(call, 2, shape, NPY_FLOAT64);
    PyArrayObject *ids = dv_new_array(call, 1, shape, NPY_INT64);
    if (dv_start_work(call, cells)) {
        job.locations = PyArray_DATA(locations), job.ids = PyArray_DATA(ids);
        dv_poisson_list(&call->run, &job);
        dv_end_work(call);
    }
    return dv_end(call, call->failed ? NULL : dv_own(call, PyTuple_Pack(2, locations, ids)));
}

/* Takes the ids, the draws for each (0 for one, without an axis), and then the integers to hash. */
DV_BINDING(scatter_draws)
{
    PyArrayObject *ids = dv_array(call, "ids");
    dv_require_shape(call, dv_is_dense(ids, 1, NPY_INT64), "a dense row of int64");
    size_t width = dv_count(call, "width");
    dv_require(call, width <= 4, "at most 4");
    dv_id_draws job = {.width = width ? width : 1, .key = dv_key(call)};
    if (!call->failed)
        job.ids = PyArray_DATA(ids), job.count = (size_t)PyArray_SIZE(ids);
    dv_generate(call, (double)job.count);
    return dv_map_to_new(call, (int)width, dv_kernels->scatter_draws, &job, 2 + (double)width);
}

/* Takes rows of any width, and then the integers to hash. Returns an id for each row. */
DV_BINDING(scatter_ids)
{
    size_t shape[2];
    const double *rows = dv_writable_table(call, "rows", shape);
    uint64_t key = dv_key(call);
    PyArrayObject *ids = dv_new_array(call, 1, &(npy_intp){(npy_intp)shape[0]}, NPY_INT64);
    for (size_t i = 0; i < shape[0] && !call->failed; i++) {
        uint64_t hash = key;
        for (size_t k = 0; k < shape[1]; k++)
            hash = dv_hash_number(hash, *rows++);
        ((int64_t *)PyArray_DATA(ids))[i] = dv_hash_id(hash);
    }
    return dv_end(call, (PyObject *)ids);
}

DV_BINDING(scatter_contest)
{
    dv_input(call, "leaders", 2);
    dv_input(call, "draws", 0);
    dv_input(call, "weight", 0);
    double entrant = dv_number(call, "entrant");
    return dv_map_to_doubles(call, 2, dv_kernels->scatter_contest, &entrant, 6);
}

DV_BINDING(scatter_turn)
{
    dv_variation range;
    dv_input(call, "rotation", 4);
    dv_input(call, "draws", 3);
    range.least_yaw = dv_number(call, "yaw");
    range.most_yaw = dv_number(call, "yaw");
    range.tilt = dv_number(call, "tilt");
    return dv_map_to_new(call, 4, dv_kernels->scatter_turn, &range, 10);
}

/* Returns the number in the fullest band. */
static size_t file_edges(dv_call *call, dv_polygon *polygon, size_t filed)
{
    size_t fullest = 0;
    polygon->starts = dv_scratch(call, (polygon->last_band + 3) * sizeof(size_t));
    polygon->filed = dv_scratch(call, (double)filed * sizeof(dv_edge));
    if (dv_start_work(call, 10 * (double)filed)) {
        fullest = dv_file_edges(&call->run, polygon);
        dv_end_work(call);
    }
    return fullest;
}

DV_BINDING(scatter_inside)
{
    dv_polygon polygon = {.width = (size_t)dv_points_or_pairs(call, "points")};
    size_t count, filed = 0;
    const double *corners = dv_lookup_table(call, "polygon", 2, &count);

    /* The size limit refuses no polygon that is in memory: where bands might pass it, there are
     * none, as for one point. */
    npy_intp shape[] = {(npy_intp)count, sizeof(dv_edge) / sizeof(double)};
    PyArrayObject *edges =
        call->failed ? NULL : dv_own(call, PyArray_SimpleNew(2, shape, NPY_FLOAT64));
    bool has_room = DV_MOST_FILINGS * sizeof(dv_edge) * (double)count <= (double)dv_size_limit;
    if (dv_start_work(call, 10 * (double)count)) {
        size_t points = (size_t)PyArray_SIZE(call->inputs[0].array) / polygon.width;
        polygon.edges = PyArray_DATA(edges);
        filed = dv_plan_polygon(&call->run, &polygon, corners, count, has_room ? points : 1);
        dv_end_work(call);
    }
    size_t fullest = polygon.last_band > 0 ? file_edges(call, &polygon, filed) : count;
    dv_output(call, NPY_BOOL, 0);
    return dv_map_rows(call, dv_kernels->scatter_inside, &polygon, 2 + (double)fullest);
}

DV_BINDING(scatter_distance)
{
    dv_point_tree tree = {.width = (size_t)dv_points_or_pairs(call, "points")};
    size_t count;
    const double *others = dv_lookup_table(call, "others", 2, &count);
    tree.reach = dv_skip_none(call) ? INFINITY : dv_number(call, "reach");
    tree.pairs = dv_scratch(call, (double)dv_tree_pairs(count) * 2 * sizeof(double));
    tree.boxes = dv_scratch(call, (double)dv_tree_boxes(count) * sizeof(dv_box));
    if (dv_start_work(call, 100 * (double)count)) {
        dv_build_point_tree(&call->run, &tree, others, count);
        dv_end_work(call);
    }
    dv_output(call, NPY_FLOAT64, 0);
    /* At worst, as at the centre of a circle, every leaf has to be searched. */
    return dv_map_rows(call, dv_kernels->scatter_distance, &tree, 100 + (double)count / 4);
}

PyMethodDef dv_scatter_methods[] = {
    DV_METHOD(scatter_poisson),  DV_METHOD(scatter_draws),
    DV_METHOD(scatter_ids),      DV_METHOD(scatter_contest),
    DV_METHOD(scatter_turn),     DV_METHOD(scatter_inside),
    DV_METHOD(scatter_distance), {0},
};
