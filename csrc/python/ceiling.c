#include "python/call.h"

#include "kernels/ceiling.h"

DV_BINDING(ceiling_follow)
{
    dv_tile_rates rates;
    dv_input(call, "states", 3);
    dv_input(call, "wind", 3);
    dv_input(call, "susceptible", 0);
    rates.rise = dv_number(call, "rise");
    rates.settle = dv_number(call, "settle");
    return dv_map_to_new(call, 3, dv_kernels->ceiling_follow, &rates, 2);
}

DV_BINDING(ceiling_jitter)
{
    dv_tile_jitter jitter;
    dv_input(call, "states", 3);
    dv_input(call, "phases", 0);
    jitter.amount = dv_number(call, "jitter");
    jitter.turns = dv_number(call, "turns");
    jitter.flutter = dv_number(call, "flutter");
    jitter.slow_turns = dv_number(call, "slow_turns");
    return dv_map_to_doubles(call, 2, dv_kernels->ceiling_jitter, &jitter, 2);
}

DV_BINDING(ceiling_poses)
{
    dv_tile_hinge hinge;
    dv_input(call, "open", 2);
    dv_input(call, "lift", 0);
    dv_input(call, "tiles", 3);
    dv_input(call, "rotation", 4);
    dv_input(call, "scale", 3);
    hinge.ceiling = dv_quaternion(call, "ceiling");
    hinge.mesh_size = dv_number(call, "mesh_size");
    hinge.max_angle = dv_number(call, "max_angle");
    hinge.max_lift = dv_number(call, "max_lift");
    dv_output(call, NPY_FLOAT64, 3);
    dv_output(call, NPY_FLOAT64, 4);
    return dv_map_rows(call, dv_kernels->ceiling_poses, &hinge, 12);
}

PyMethodDef dv_ceiling_methods[] = {
    DV_METHOD(ceiling_follow),
    DV_METHOD(ceiling_jitter),
    DV_METHOD(ceiling_poses),
    {0},
};
