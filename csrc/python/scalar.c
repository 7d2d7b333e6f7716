#include "python/call.h"

/* Reads an input of one number a row for each of the names, which end with NULL, and then `out`. */
static PyObject *map_numbers(dv_call *call, dv_row_kernel *kernel, double cost,
                             const char *const *names)
{
    while (*names)
        dv_input(call, *names++, 0);
    return dv_map_to_doubles(call, 0, kernel, NULL, cost);
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

DV_BINDING(scalar_product)
{
    return map_numbers(call, dv_kernels->scalar_product, 0.4, NAMES("a", "b"));
}

DV_BINDING(scalar_mix)
{
    return map_numbers(call, dv_kernels->scalar_mix, 0.5, NAMES("start", "end", "alpha"));
}

DV_BINDING(scalar_delta_angle)
{
    return map_numbers(call, dv_kernels->scalar_delta_angle, 0.6, NAMES("start", "end"));
}

DV_BINDING(scalar_lerp_angle)
{
    return map_numbers(call, dv_kernels->scalar_lerp_angle, 0.7, NAMES("start", "end", "alpha"));
}

DV_BINDING(scalar_ping_pong)
{
    return map_numbers(call, dv_kernels->scalar_ping_pong, 1, NAMES("value", "minimum", "maximum"));
}

DV_BINDING(scalar_smooth_step)
{
    return map_numbers(call, dv_kernels->scalar_smooth_step, 0.7,
                       NAMES("value", "minimum", "maximum"));
}

DV_BINDING(scalar_smoother_step)
{
    return map_numbers(call, dv_kernels->scalar_smoother_step, 0.7,
                       NAMES("value", "minimum", "maximum"));
}

DV_BINDING(scalar_range_falloff)
{
    return map_numbers(call, dv_kernels->scalar_range_falloff, 2,
                       NAMES("distance", "inner_radius", "outer_radius", "exponent"));
}

DV_BINDING(scalar_finterp_to)
{
    return map_numbers(call, dv_kernels->scalar_finterp_to, 0.7,
                       NAMES("current", "target", "dt", "speed"));
}

DV_BINDING(scalar_vinterp_to)
{
    dv_input(call, "current", 3);
    dv_input(call, "target", 3);
    dv_input(call, "dt", 0);
    dv_input(call, "speed", 0);
    return dv_map_to_doubles(call, 3, dv_kernels->scalar_vinterp_to, NULL, 2);
}

DV_BINDING(scalar_round_to_decimals)
{
    return map_numbers(call, dv_kernels->scalar_round_to_decimals, 1, NAMES("value", "decimals"));
}

PyMethodDef dv_scalar_methods[] = {
    DV_METHOD(scalar_product),           DV_METHOD(scalar_mix),
    DV_METHOD(scalar_delta_angle),       DV_METHOD(scalar_lerp_angle),
    DV_METHOD(scalar_ping_pong),         DV_METHOD(scalar_smooth_step),
    DV_METHOD(scalar_smoother_step),     DV_METHOD(scalar_range_falloff),
    DV_METHOD(scalar_finterp_to),        DV_METHOD(scalar_vinterp_to),
    DV_METHOD(scalar_round_to_decimals), {0},
};
