/* Transforms has checked its parts, and its quaternions are unit ones or NaN. */
#include "python/call.h"

#include "kernels/transforms.h"

static void read_parts(dv_call *call)
{
    dv_input(call, "transforms", 3);
    dv_input(call, "rotation", 4);
    dv_input(call, "scale", 3);
}

DV_BINDING(transforms_facing)
{
    dv_facing facing;
    dv_input(call, "location", 3);
    dv_input(call, "target", 3);
    facing.up = dv_direction(call, "up");
    facing.away = dv_flag(call, "away");
    facing.offset = dv_quaternion(call, "rotation_offset");
    dv_output(call, NPY_FLOAT64, 3);
    dv_output(call, NPY_FLOAT64, 4);
    return dv_map_rows(call, dv_kernels->transforms_facing, &facing, 4);
}

static PyObject *map_points(dv_call *call, dv_row_kernel *kernel)
{
    dv_input(call, "points", 3);
    read_parts(call);
    return dv_map_to_doubles(call, 3, kernel, NULL, 2);
}

DV_BINDING(transforms_apply) { return map_points(call, dv_kernels->transforms_apply); }

DV_BINDING(transforms_apply_inverse)
{
    return map_points(call, dv_kernels->transforms_apply_inverse);
}

DV_BINDING(transforms_invert_scales)
{
    dv_input(call, "scale", 0);
    return dv_map_to_new(call, 0, dv_kernels->transforms_invert_scales, NULL, 0.5);
}

DV_BINDING(transforms_compose_rotations)
{
    for (int i = 0; i < 2; i++) {
        dv_input(call, "rotation", 4);
        dv_input(call, "scale", 3);
    }
    return dv_map_to_new(call, 4, dv_kernels->transforms_compose_rotations, NULL, 3);
}

DV_BINDING(transforms_to_matrices)
{
    read_parts(call);
    dv_output_block_or_out(call, NPY_FLOAT64, 4, 4);
    return dv_map_rows(call, dv_kernels->transforms_to_matrices, NULL, 10);
}

DV_BINDING(transforms_from_matrices)
{
    for (int row = 0; row < 4; row++)
        dv_input(call, "matrices", 3);
    dv_output(call, NPY_FLOAT64, 3);
    dv_output(call, NPY_FLOAT64, 4);
    dv_output(call, NPY_FLOAT64, 3);
    return dv_map_rows(call, dv_kernels->transforms_from_matrices, NULL, 20);
}

PyMethodDef dv_transforms_methods[] = {
    DV_METHOD(transforms_facing),
    DV_METHOD(transforms_apply),
    DV_METHOD(transforms_apply_inverse),
    DV_METHOD(transforms_invert_scales),
    DV_METHOD(transforms_compose_rotations),
    DV_METHOD(transforms_to_matrices),
    DV_METHOD(transforms_from_matrices),
    {0},
};
