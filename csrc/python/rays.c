#include "python/rays.h"
#include "python/heightfield.h"

#include "algorithms/pyramid.h"

/* Reads the heightfield, and returns the number of its ranges. */
static size_t plan_pyramid(dv_call *call, dv_pyramid *pyramid)
{
    *pyramid = (dv_pyramid){.field = dv_read_heightfield(call)};
    if (!call->failed)
        *pyramid = dv_plan_pyramid(pyramid->field);
    return dv_level_start(pyramid, 1);
}

/* Returns the ranges, which only C can find its way in, and the rise. */
DV_BINDING(rays_pyramid)
{
    dv_pyramid pyramid;
    npy_intp shape[] = {(npy_intp)plan_pyramid(call, &pyramid), 2};
    PyArrayObject *ranges = dv_new_array(call, 2, shape, NPY_FLOAT64);
    double rise = 0;
    if (dv_start_work(call, 8 * (double)shape[0])) {
        rise = dv_build_pyramid(&call->run, PyArray_DATA(ranges), &pyramid);
        dv_end_work(call);
    }
    return dv_end(call, call->failed ? NULL : dv_own(call, Py_BuildValue("Od", ranges, rise)));
}

/* Reads the heightfield, what rays_pyramid returned for it, and None or a function for progress. */
static void read_pyramid(dv_call *call, dv_pyramid *pyramid)
{
    size_t planned = plan_pyramid(call, pyramid), count;
    pyramid->ranges = (const dv_height_range *)dv_lookup_table(call, "ranges", 2, &count);
    dv_require_shape(call, count == planned, "those of the heights");
    pyramid->rise = dv_number(call, "rise");
    if (!dv_skip_none(call))
        dv_read_report(call);
}

/* A ray that skims the ground visits every cell on its way, so a long map gets short batches. */
static double cost_of_ray(const dv_heightfield *field)
{
    return 150 + (double)(field->x.samples + field->y.samples) / 8;
}

void dv_read_rays(dv_call *call)
{
    dv_points(call, "origins");
    dv_input(call, "directions", 3);
    dv_input(call, "max_distance", 0);
    if (!call->failed && PyArray_NDIM(call->inputs[2].array) == 0) { /* then it is no row's own */
        dv_view view;
        double limit;
        dv_view_of(&view, call->inputs[2].array);
        dv_view_copy(&limit, &view, 0, 1);
        dv_require(call, limit >= 0, "0 or more");
    }
}

DV_BINDING(rays_cast)
{
    dv_pyramid pyramid;
    read_pyramid(call, &pyramid);
    dv_read_rays(call);
    dv_output(call, NPY_BOOL, 0);
    dv_output(call, NPY_FLOAT64, 0);
    dv_output(call, NPY_FLOAT64, 3);
    dv_output(call, NPY_FLOAT64, 3);
    dv_output(call, NPY_INT64, 0);
    return dv_map_rows(call, dv_kernels->rays_cast, &pyramid, cost_of_ray(&pyramid.field));
}

DV_BINDING(rays_visible)
{
    dv_pyramid pyramid;
    read_pyramid(call, &pyramid);
    dv_points(call, "start");
    dv_points(call, "end");
    dv_output(call, NPY_BOOL, 0);
    return dv_map_rows(call, dv_kernels->rays_visible, &pyramid, cost_of_ray(&pyramid.field));
}

PyMethodDef dv_rays_methods[] = {
    DV_METHOD(rays_pyramid),
    DV_METHOD(rays_cast),
    DV_METHOD(rays_visible),
    {0},
};
