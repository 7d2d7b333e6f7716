/* Heightfield has checked its values. What could lead outside the array is checked again here. */
#include "python/heightfield.h"

dv_heightfield dv_read_heightfield(dv_call *call)
{
    PyArrayObject *heights = dv_array(call, "heights");
    bool is_grid = dv_is_dense(heights, 2, NPY_FLOAT64) && PyArray_DIM(heights, 0) >= 2 &&
                   PyArray_DIM(heights, 1) >= 2;
    dv_require_shape(call, is_grid, "a grid of dense doubles");
    dv_vec3 origin = dv_vector(call, "origin");
    double spacing[4];
    dv_numbers(call, "spacing", spacing, DV_TWO, "2 numbers");
    dv_heightfield field = {.base = origin.z};
    if (!call->failed) {
        field.heights = PyArray_DATA(heights);
        field.x = (dv_grid_axis){origin.x, spacing[0], (size_t)PyArray_DIM(heights, 1)};
        field.y = (dv_grid_axis){origin.y, spacing[1], (size_t)PyArray_DIM(heights, 0)};
    }
    return field;
}

PyArrayObject *dv_new_grid(dv_call *call, const dv_heightfield *field, int type)
{
    npy_intp lengths[] = {(npy_intp)field->y.samples, (npy_intp)field->x.samples};
    return dv_new_array(call, 2, lengths, type);
}

/* Reads the heightfield, what to do outside it, and the points. */
static dv_heightfield read_field(dv_call *call)
{
    static const char *const OUTSIDE[] = {"nan", "clamp", NULL};
    dv_heightfield field = dv_read_heightfield(call);
    field.clamp = dv_choice(call, "outside", OUTSIDE) == 1;
    field.width = (size_t)dv_points_or_pairs(call, "points");
    return field;
}

DV_BINDING(heightfield_heights)
{
    dv_heightfield field = read_field(call);
    return dv_map_to_doubles(call, 0, dv_kernels->heightfield_heights, &field, 4);
}

DV_BINDING(heightfield_normals)
{
    dv_heightfield field = read_field(call);
    return dv_map_to_doubles(call, 3, dv_kernels->heightfield_normals, &field, 7);
}

DV_BINDING(heightfield_slopes)
{
    dv_heightfield field = read_field(call);
    return dv_map_to_doubles(call, 0, dv_kernels->heightfield_slopes, &field, 8);
}

DV_BINDING(heightfield_drape)
{
    dv_heightfield field = read_field(call);
    field.amount = dv_number(call, "offset");
    return dv_map_to_doubles(call, 3, dv_kernels->heightfield_drape, &field, 5);
}

DV_BINDING(heightfield_align)
{
    dv_heightfield field = read_field(call);
    dv_input(call, "rotation", 4);
    field.amount = dv_number(call, "align");
    return dv_map_to_new(call, 4, dv_kernels->heightfield_align, &field, 15);
}

DV_BINDING(heightfield_upright)
{
    dv_input(call, "rotation", 4);
    return dv_map_to_new(call, 4, dv_kernels->heightfield_upright, NULL, 4);
}

/* An axis of that many samples over the same span as `old`. Both are put in a unit that makes all
 * places whole numbers, so that samples which coincide do so exactly. */
static dv_grid_axis divide_anew(dv_grid_axis *old, size_t samples)
{
    *old = (dv_grid_axis){0, (double)samples - 1, old->samples};
    return (dv_grid_axis){0, (double)old->samples - 1, samples};
}

DV_BINDING(heightfield_resample)
{
    dv_resampled_field field = {.source = dv_read_heightfield(call)};
    field.source.clamp = true, field.source.width = 2;
    field.y = divide_anew(&field.source.y, dv_count(call, "rows"));
    field.x = divide_anew(&field.source.x, dv_count(call, "columns"));
    dv_generate(call, (double)field.y.samples * (double)field.x.samples);
    return dv_map_to_new(call, 0, dv_kernels->heightfield_resample, &field, 4);
}

PyMethodDef dv_heightfield_methods[] = {
    DV_METHOD(heightfield_heights),  DV_METHOD(heightfield_normals),
    DV_METHOD(heightfield_slopes),   DV_METHOD(heightfield_drape),
    DV_METHOD(heightfield_align),    DV_METHOD(heightfield_upright),
    DV_METHOD(heightfield_resample), {0},
};
