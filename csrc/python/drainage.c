#include "python/heightfield.h"

#include "algorithms/flow.h"

static dv_heightfield read_ground(dv_call *call)
{
    dv_heightfield ground = dv_read_heightfield(call);
    if (dv_flow_samples(&ground) > DV_FLOW_MOST_SAMPLES)
        dv_refuse(call, PyExc_ValueError, "ground must have at most %d samples, got %zu",
                  DV_FLOW_MOST_SAMPLES, dv_flow_samples(&ground));
    return ground;
}

/* Returns the filled heights, the ways and the areas. */
DV_BINDING(drainage_flow)
{
    dv_heightfield ground = read_ground(call);
    dv_read_report(call);
    size_t samples = dv_flow_samples(&ground);
    void *space = dv_scratch(call, dv_flow_space(samples));
    uint32_t *order = dv_scratch(call, 4.0 * (double)samples);
    PyArrayObject *filled = dv_new_grid(call, &ground, NPY_FLOAT64);
    PyArrayObject *ways = dv_new_grid(call, &ground, NPY_UINT8);
    PyArrayObject *area = dv_new_grid(call, &ground, NPY_FLOAT64);
    if (!dv_start_work(call, 30.0 * (double)samples))
        return dv_end(call, NULL);
    dv_flow_fill(&call->run, PyArray_DATA(filled), &ground, space);
    dv_flow_route(&call->run, PyArray_DATA(ways), PyArray_DATA(filled), &ground, space);
    dv_flow_order(&call->run, order, PyArray_DATA(ways), &ground, space);
    double *cells = PyArray_DATA(area);
    for (size_t i = 0; i < samples; i++)
        cells[i] = 1;
    dv_flow_accumulate(&call->run, cells, order, PyArray_DATA(ways), &ground);
    dv_end_work(call);
    return dv_end(call, call->failed ? NULL : dv_own(call, PyTuple_Pack(3, filled, ways, area)));
}

PyMethodDef dv_drainage_methods[] = {
    DV_METHOD(drainage_flow),
    {0},
};
