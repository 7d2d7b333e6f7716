#include "python/heightfield.h"

#include "algorithms/road.h"

enum {
    JUNCTION_WIDTH = sizeof(dv_junction) / sizeof(double),
    KNOT_WIDTH = sizeof(dv_road_knot) / sizeof(double),
};

/* As a heightfield, or as three times None. */
static dv_heightfield read_mask(dv_call *call)
{
    if (!dv_skip_none(call))
        return dv_read_heightfield(call);
    dv_next(call, "origin"), dv_next(call, "spacing");
    return (dv_heightfield){0};
}

/* Returns a row for each knot, and none if no road was found; or None if the place is cut off. */
DV_BINDING(route_road)
{
    dv_road_job job = {.size_limit = dv_size_limit};
    job.ground = dv_read_heightfield(call);
    job.avoid = read_mask(call);
    job.cost = read_mask(call);
    job.max_grade = dv_positive(call, "max_grade");
    job.max_cut = dv_number(call, "max_cut");
    job.min_radius = dv_positive(call, "min_radius");
    job.separation = dv_number(call, "separation");
    job.junctions = (const dv_junction *)dv_lookup_table(call, "junctions", JUNCTION_WIDTH,
                                                         &job.junction_count);
    dv_require_shape(call, job.junction_count > 0, "at least one row");
    dv_vec3 place = dv_vector(call, "place");
    job.place = (dv_xy){place.x, place.y};
    dv_read_report(call);
    call->no_result =
        (dv_refusal){PyExc_ValueError, "the search for a road would take more than the size limit; "
                                       "directive.set_size_limit changes it"};
    if (!dv_start_work(call, 1e7))
        return dv_end(call, NULL);
    size_t count = 0;
    bool is_barred;
    dv_road_knot *knots = dv_road(&call->run, &count, &is_barred, &job);
    dv_end_work(call);
    if (is_barred)
        return dv_end(call, Py_None);
    PyArrayObject *rows =
        dv_new_array(call, 2, (npy_intp[]){(npy_intp)count, KNOT_WIDTH}, NPY_FLOAT64);
    if (rows && knots)
        memcpy(PyArray_DATA(rows), knots, count * sizeof *knots);
    free(knots);
    return dv_end(call, (PyObject *)rows);
}

PyMethodDef dv_route_methods[] = {
    DV_METHOD(route_road),
    {0},
};
