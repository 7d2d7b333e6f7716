#include "python/call.h"

DV_PLAIN_BINDING(quat_from_rotator, .in = {{"rotators", 3}}, .out = 4, .cost = 6)
DV_PLAIN_BINDING(quat_to_rotator, .in = {{"quaternions", 4}}, .out = 3, .cost = 8)

/* Rotators or quaternions, to unit quaternions. */
DV_BINDING(quat_from_rotation)
{
    bool rotators = dv_input_of_either(call, "rotation", 3, 4) == 3;
    return dv_map_to_new(call, 4, rotators ? dv_kernels->quat_from_rotator : dv_kernels->quat_unit,
                         NULL, 6);
}

DV_PLAIN_BINDING(quat_inverse, .in = {{"quaternions", 4}}, .out = 4, .cost = 1.5)
DV_PLAIN_BINDING(quat_multiply, .in = {{"a", 4}, {"b", 4}}, .out = 4, .cost = 3)
DV_PLAIN_BINDING(quat_rotate, .in = {{"quaternions", 4}, {"vectors", 3}}, .out = 3, .cost = 2)
DV_PLAIN_BINDING(quat_slerp, .in = {{"start", 4}, {"end", 4}, {"alpha", 0}}, .out = 4, .cost = 5)

PyMethodDef dv_quat_methods[] = {
    DV_METHOD(quat_from_rotator),  DV_METHOD(quat_to_rotator),
    DV_METHOD(quat_from_rotation), DV_METHOD(quat_inverse),
    DV_METHOD(quat_multiply),      DV_METHOD(quat_rotate),
    DV_METHOD(quat_slerp),         {0},
};
