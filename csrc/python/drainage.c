/* Drainage hands back the grids that it was given. What could lead outside them is checked again.
 */
#include "python/heightfield.h"

#include "algorithms/drainage.h"

static dv_heightfield read_ground(dv_call *call)
{
    dv_heightfield ground = dv_read_heightfield(call);
    if (dv_flow_samples(&ground) > DV_FLOW_MOST_SAMPLES)
        dv_refuse(call, PyExc_ValueError, "ground must have at most %d samples, got %zu",
                  DV_FLOW_MOST_SAMPLES, dv_flow_samples(&ground));
    return ground;
}

/* The elements of an array that dv_new_grid made for this ground. NULL after a failure. */
static const void *read_grid(dv_call *call, const char *name, const dv_heightfield *ground,
                             int type)
{
    PyArrayObject *grid = (PyArrayObject *)dv_next(call, name);
    bool fits = dv_is_dense(grid, 2, type) && (size_t)PyArray_DIM(grid, 0) == ground->y.samples &&
                (size_t)PyArray_DIM(grid, 1) == ground->x.samples;
    dv_require_shape(call, fits, "a dense grid of the ground's shape");
    return call->failed ? NULL : PyArray_DATA(grid);
}

static double read_least(dv_call *call, const char *name)
{
    double least = dv_number(call, name);
    dv_require(call, least >= 0, "at least 0");
    return least;
}

/* Returns the filled heights, the ways and the areas. Until they are written, the order and the
 * areas lend their memory as working space. */
DV_BINDING(drainage_flow)
{
    dv_heightfield ground = read_ground(call);
    dv_read_report(call);
    size_t samples = dv_flow_samples(&ground);
    uint32_t *order = dv_scratch(call, dv_flow_space(samples));
    PyArrayObject *filled = dv_new_grid(call, &ground, NPY_FLOAT64);
    PyArrayObject *ways = dv_new_grid(call, &ground, NPY_UINT8);
    PyArrayObject *areas = dv_new_grid(call, &ground, NPY_FLOAT64);
    if (!dv_start_work(call, 40.0 * (double)samples))
        return dv_end(call, NULL);
    dv_run *run = &call->run;
    dv_report(run, 0);
    dv_flow_fill(run, PyArray_DATA(filled), &ground, order);
    dv_report(run, 0.4);
    dv_drainage_route(run, PyArray_DATA(ways), PyArray_DATA(filled), &ground, order);
    dv_report(run, 0.75);
    dv_flow_order(run, order, PyArray_DATA(ways), &ground, PyArray_DATA(areas));
    dv_report(run, 0.9);
    dv_drainage_areas(run, PyArray_DATA(areas), order, PyArray_DATA(ways), &ground);
    dv_end_work(call);
    return dv_end(call, call->failed ? NULL : dv_own(call, PyTuple_Pack(3, filled, ways, areas)));
}

DV_BINDING(drainage_lakes)
{
    dv_heightfield ground = read_ground(call);
    const double *filled = read_grid(call, "filled", &ground, NPY_FLOAT64);
    double min_depth = read_least(call, "min_depth"), min_area = read_least(call, "min_area");
    double samples = (double)dv_flow_samples(&ground);
    void *space = dv_scratch(call, DV_PATCH_BYTES * samples);
    PyArrayObject *water = dv_new_grid(call, &ground, NPY_FLOAT64);
    if (dv_start_work(call, 5 * samples)) {
        dv_drainage_lakes(&call->run, PyArray_DATA(water), filled, &ground, min_depth, min_area,
                          space);
        dv_end_work(call);
    }
    return dv_end(call, (PyObject *)water);
}

/* Returns the four arrays of a dv_reaches. */
DV_BINDING(drainage_rivers)
{
    dv_rivers rivers = {.filled = read_ground(call)};
    rivers.ways = read_grid(call, "ways", &rivers.filled, NPY_UINT8);
    rivers.areas = read_grid(call, "areas", &rivers.filled, NPY_FLOAT64);
    rivers.min_area = read_least(call, "min_area");
    double samples = (double)dv_flow_samples(&rivers.filled);
    call->no_result = (dv_refusal){PyExc_ValueError, "ways and areas must be those of a drainage"};
    if (dv_start_work(call, 2 * samples)) {
        dv_rivers_count(&call->run, &rivers);
        dv_end_work(call);
    }

    npy_intp knots[] = {(npy_intp)rivers.knot_count, 3}, reaches = (npy_intp)rivers.reach_count;
    void *space = dv_scratch(call, dv_rivers_space(&rivers));
    PyArrayObject *points = dv_new_array(call, 2, knots, NPY_FLOAT64);
    PyArrayObject *tangents = dv_new_array(call, 2, knots, NPY_FLOAT64);
    PyArrayObject *ends = dv_new_array(call, 1, &reaches, NPY_INT64);
    PyArrayObject *areas = dv_new_array(call, 1, &reaches, NPY_FLOAT64);
    if (!dv_start_work(call, samples + 150.0 * (double)rivers.knot_count))
        return dv_end(call, NULL);
    dv_reaches out = {PyArray_DATA(points), PyArray_DATA(tangents), PyArray_DATA(ends),
                      PyArray_DATA(areas)};
    dv_rivers_trace(&call->run, out, &rivers, space);
    dv_end_work(call);
    return dv_end(
        call, call->failed ? NULL : dv_own(call, PyTuple_Pack(4, points, tangents, ends, areas)));
}

PyMethodDef dv_drainage_methods[] = {
    DV_METHOD(drainage_flow),
    DV_METHOD(drainage_lakes),
    DV_METHOD(drainage_rivers),
    {0},
};
