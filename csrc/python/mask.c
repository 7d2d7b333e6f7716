/* Mask has checked its values. What could lead outside the array is checked again here. */
#include "python/heightfield.h"

#include "algorithms/mask.h"

/* Takes the grid, its far corner, the value outside it or None to clamp, the points and `out`. */
DV_BINDING(mask_values)
{
    dv_mask_lookup mask = {.grid = dv_read_heightfield(call)};
    mask.grid.clamp = true;
    mask.far_x = dv_number(call, "bounds");
    mask.far_y = dv_number(call, "bounds");
    mask.clamp = dv_skip_none(call);
    if (!mask.clamp)
        dv_require(call, dv_read_plain(&mask.outside, dv_next(call, "outside")), "a number");
    mask.grid.width = (size_t)dv_points_or_pairs(call, "points");
    return dv_map_to_doubles(call, 0, dv_kernels->mask_values, &mask, 5);
}

static double grid_cost(const dv_heightfield *grid)
{
    return 10 * (double)grid->x.samples * (double)grid->y.samples;
}

DV_BINDING(mask_blur)
{
    dv_heightfield grid = dv_read_heightfield(call);
    dv_require(call, grid.x.spacing > 0 && grid.y.spacing > 0, "positive");
    double sigma = dv_positive(call, "sigma");
    dv_require_room(call, dv_blur_space(&grid), "working space");
    PyArrayObject *blurred = dv_new_grid(call, &grid, NPY_FLOAT64);
    if (dv_start_work(call, grid_cost(&grid))) {
        dv_blur(&call->run, PyArray_DATA(blurred), &grid, sigma);
        dv_end_work(call);
    }
    return dv_end(call, (PyObject *)blurred);
}

DV_BINDING(mask_distance)
{
    dv_heightfield grid = dv_read_heightfield(call);
    PyArrayObject *distances = dv_new_grid(call, &grid, NPY_FLOAT64);
    if (dv_start_work(call, grid_cost(&grid))) {
        dv_distance_transform(&call->run, PyArray_DATA(distances), &grid);
        dv_end_work(call);
    }
    return dv_end(call, (PyObject *)distances);
}

PyMethodDef dv_mask_methods[] = {
    DV_METHOD(mask_values),
    DV_METHOD(mask_blur),
    DV_METHOD(mask_distance),
    {0},
};
