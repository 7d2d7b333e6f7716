#include "python/call.h"

#include "kernels/noise.h"

DV_BINDING(noise_perlin)
{
    bool flat = dv_input_of_either(call, "positions", 2, 3) == 2;
    dv_output_or_out(call, NPY_FLOAT64, 0);
    return dv_map_rows(call, flat ? dv_kernels->noise_perlin_2d : dv_kernels->noise_perlin_3d, NULL,
                       2);
}

DV_BINDING(noise_offset)
{
    dv_noise_offset offset;
    dv_input(call, "points", 3);
    offset.scale = dv_positive(call, "scale");
    double amplitude = dv_number(call, "amplitude");
    offset.step = dv_vec3_scale(dv_direction(call, "direction"), amplitude);
    offset.shift = dv_vector(call, "shift");
    dv_output_or_out(call, NPY_FLOAT64, 3);
    return dv_map_rows(call, dv_kernels->noise_offset, &offset, 4);
}

PyMethodDef dv_noise_methods[] = {DV_METHOD(noise_perlin), DV_METHOD(noise_offset), {0}};
