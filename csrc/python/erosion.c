#include "python/heightfield.h"

#include "algorithms/erosion.h"
#include "algorithms/flow.h"
#include "algorithms/land.h"
#include "kernels/single.h"

/* Returns the heights, the flow and the sediment. */
DV_BINDING(erosion_erode)
{
    dv_heightfield ground = dv_read_heightfield(call);
    dv_erosion erosion = {.strength = dv_number(call, "strength")};
    erosion.talus = fabs(dv_tan(dv_number(call, "talus")));
    if (!dv_skip_none(call)) {
        size_t count;
        erosion.hardness = dv_lookup_table(call, "hardness", 0, &count);
        dv_require_shape(call, count == dv_flow_samples(&ground), "one number for each sample");
    }
    erosion.seed = dv_bits(call, "seed");
    dv_read_report(call);
    if (dv_erosion_space(&ground) / DV_STAGE_BYTES > DV_FLOW_MOST_SAMPLES)
        dv_refuse(call, PyExc_ValueError, "ground must have fewer than 2**31 samples");
    dv_require_room(call, dv_erosion_space(&ground), "the working space");
    call->no_result =
        (dv_refusal){dv_parameter_error, "ground must have heights within 1e300 cm of each other"};
    PyArrayObject *heights = dv_new_grid(call, &ground, NPY_FLOAT64);
    PyArrayObject *flow = dv_new_grid(call, &ground, NPY_FLOAT64);
    PyArrayObject *sediment = dv_new_grid(call, &ground, NPY_FLOAT64);
    if (!dv_start_work(call, 500.0 * (double)dv_flow_samples(&ground)))
        return dv_end(call, NULL);
    dv_eroded out = {PyArray_DATA(heights), PyArray_DATA(flow), PyArray_DATA(sediment)};
    dv_erode(&call->run, &out, &ground, &erosion);
    dv_end_work(call);
    return dv_end(call,
                  call->failed ? NULL : dv_own(call, PyTuple_Pack(3, heights, flow, sediment)));
}

PyMethodDef dv_erosion_methods[] = {
    DV_METHOD(erosion_erode),
    {0},
};
