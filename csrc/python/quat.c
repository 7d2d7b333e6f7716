#include "python/call.h"

DV_BINDING(quat_from_rotator)
{
    dv_input(call, "rotators", 3);
    dv_output_or_out(call, 4);
    return dv_map_rows(call, dv_kernels->quat_from_rotator, NULL, 6);
}

DV_BINDING(quat_to_rotator)
{
    dv_input(call, "quaternions", 4);
    dv_output_or_out(call, 3);
    return dv_map_rows(call, dv_kernels->quat_to_rotator, NULL, 8);
}

/* Rotators or quaternions, to unit quaternions. */
DV_BINDING(quat_from_rotation)
{
    bool rotators = dv_input_of_either(call, "rotation", 3, 4) == 3;
    dv_output(call, NPY_FLOAT64, 4);
    return dv_map_rows(call, rotators ? dv_kernels->quat_from_rotator : dv_kernels->quat_unit, NULL,
                       6);
}

DV_BINDING(quat_facing)
{
    dv_input(call, "location", 3);
    dv_input(call, "target", 3);
    dv_vec3 up = dv_direction(call, "up");
    dv_output(call, NPY_FLOAT64, 4);
    return dv_map_rows(call, dv_kernels->quat_facing, &up, 10);
}

PyMethodDef dv_quat_methods[] = {
    DV_METHOD(quat_from_rotator),
    DV_METHOD(quat_to_rotator),
    DV_METHOD(quat_from_rotation),
    DV_METHOD(quat_facing),
    {0},
};
