#include "python/call.h"

#include "kernels/path.h"

/* Reads the points, the alphas and `closed`, and measures the path. A lone point is one leg. */
static dv_path read_path(dv_call *call)
{
    dv_path path;
    dv_expect_points(call);
    path.points = dv_lookup_table(call, "points", 3, &path.count);
    if (path.count == 0)
        dv_refuse(call, dv_parameter_error, "a path must have at least one point, got none");
    dv_input(call, "alpha", 0);
    path.closed = dv_flag(call, "closed");
    path.legs = path.closed || path.count <= 1 ? path.count : path.count - 1;
    double *running = dv_scratch(call, ((double)path.legs + 1) * sizeof(double));
    path.running = running;
    if (!dv_start_work(call, 2 * (double)path.legs))
        return path;
    dv_kernels->path_measure(running, &path);
    dv_end_work(call);

    for (size_t i = 0; !isfinite(running[path.legs]) && i < 3 * path.count; i++) {
        if (!isfinite(path.points[i]))
            dv_refuse(call, dv_parameter_error, "points[%zu] must be finite", i / 3);
    }
    if (!isfinite(running[path.legs]))
        dv_refuse(call, dv_parameter_error,
                  "points are so far apart that the path's length overflows");
    return path;
}

DV_BINDING(path_sample)
{
    dv_path path = read_path(call);
    dv_output_or_out(call, NPY_FLOAT64, 3);
    size_t bytes = 3 * path.count * sizeof(double);
    void *copy = call->out != Py_None ? dv_scratch(call, (double)bytes) : NULL;
    if (copy) /* as `out` may overlap the points */
        path.points = memcpy(copy, path.points, bytes);
    return dv_map_rows(call, dv_kernels->path_sample, &path, 10);
}

DV_BINDING(path_locate)
{
    dv_path path = read_path(call);
    dv_output(call, NPY_INT64, 0);
    dv_output(call, NPY_INT64, 0);
    dv_output(call, NPY_FLOAT64, 0);
    return dv_map_rows(call, dv_kernels->path_locate, &path, 10);
}

PyMethodDef dv_path_methods[] = {
    DV_METHOD(path_sample),
    DV_METHOD(path_locate),
    {0},
};
