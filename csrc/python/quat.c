#include "python/call.h"

DV_BINDING(quat_from_rotator)
{
    dv_input(call, "rotators", 3);
    return dv_map_to_doubles(call, 4, dv_kernels->quat_from_rotator, NULL, 6);
}

DV_BINDING(quat_to_rotator)
{
    dv_input(call, "quaternions", 4);
    return dv_map_to_doubles(call, 3, dv_kernels->quat_to_rotator, NULL, 8);
}

/* Rotators or quaternions, to unit quaternions. */
DV_BINDING(quat_from_rotation)
{
    bool rotators = dv_input_of_either(call, "rotation", 3, 4) == 3;
    dv_output(call, NPY_FLOAT64, 4);
    return dv_map_rows(call, rotators ? dv_kernels->quat_from_rotator : dv_kernels->quat_unit, NULL,
                       6);
}

DV_BINDING(quat_inverse)
{
    dv_input(call, "quaternions", 4);
    return dv_map_to_doubles(call, 4, dv_kernels->quat_inverse, NULL, 1.5);
}

DV_BINDING(quat_multiply)
{
    dv_input(call, "a", 4);
    dv_input(call, "b", 4);
    return dv_map_to_doubles(call, 4, dv_kernels->quat_multiply, NULL, 3);
}

DV_BINDING(quat_rotate)
{
    dv_input(call, "quaternions", 4);
    dv_input(call, "vectors", 3);
    return dv_map_to_doubles(call, 3, dv_kernels->quat_rotate, NULL, 2);
}

DV_BINDING(quat_slerp)
{
    dv_input(call, "start", 4);
    dv_input(call, "end", 4);
    dv_input(call, "alpha", 0);
    return dv_map_to_doubles(call, 4, dv_kernels->quat_slerp, NULL, 5);
}

PyMethodDef dv_quat_methods[] = {
    DV_METHOD(quat_from_rotator),  DV_METHOD(quat_to_rotator),
    DV_METHOD(quat_from_rotation), DV_METHOD(quat_inverse),
    DV_METHOD(quat_multiply),      DV_METHOD(quat_rotate),
    DV_METHOD(quat_slerp),         {0},
};
