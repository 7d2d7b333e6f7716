#include "python/call.h"

DV_PLAIN_BINDING(vector_angle_between, .in = {{"a", 3}, {"b", 3}}, .out = 0, .cost = 4)
DV_PLAIN_BINDING(vector_signed_angle, .in = {{"start", 3}, {"end", 3}, {"axis", 3}}, .out = 0,
                 .cost = 8)

DV_BINDING(vector_in_cone)
{
    dv_points(call, "points");
    dv_points(call, "apex");
    dv_input(call, "axis", 3);
    dv_input(call, "half_angle", 0);
    dv_input(call, "max_distance", 0);
    dv_output_or_out(call, NPY_BOOL, 0);
    return dv_map_rows(call, dv_kernels->vector_in_cone, NULL, 7);
}

DV_BINDING(vector_direction_and_distance)
{
    dv_points(call, "start");
    dv_points(call, "end");
    dv_output(call, NPY_FLOAT64, 3);
    dv_output(call, NPY_FLOAT64, 0);
    return dv_map_rows(call, dv_kernels->vector_direction_and_distance, NULL, 4);
}

DV_BINDING(vector_plane_distance)
{
    dv_points(call, "points");
    dv_points(call, "plane_point");
    dv_input(call, "normal", 3);
    return dv_map_to_doubles(call, 0, dv_kernels->vector_plane_distance, NULL, 3);
}

DV_BINDING(vector_rotate_2d)
{
    size_t widths[2];
    widths[0] = (size_t)dv_points_or_pairs(call, "points");
    dv_input(call, "angle", 0);
    widths[1] = (size_t)dv_points_or_pairs(call, "pivot");
    return dv_map_to_doubles(call, (int)widths[0], dv_kernels->vector_rotate_2d, widths, 2);
}

PyMethodDef dv_vector_methods[] = {
    DV_METHOD(vector_angle_between),
    DV_METHOD(vector_signed_angle),
    DV_METHOD(vector_in_cone),
    DV_METHOD(vector_direction_and_distance),
    DV_METHOD(vector_plane_distance),
    DV_METHOD(vector_rotate_2d),
    {0},
};
