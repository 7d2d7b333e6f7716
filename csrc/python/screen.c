#include "python/call.h"

#include "kernels/screen.h"

/* Camera has checked the three inputs' values. */
DV_BINDING(screen_eyes)
{
    dv_lens lens;
    dv_input(call, "location", 3);
    dv_input(call, "rotation", 4);
    dv_input(call, "span", 0);
    lens.orthographic = dv_flag(call, "orthographic");
    double viewport[4];
    dv_numbers(call, "viewport", viewport, 1 << 2, "2 numbers (width, height)");
    lens.width = viewport[0], lens.height = viewport[1];
    dv_require(call, fmin(lens.width, lens.height) >= 1 && fmax(lens.width, lens.height) <= 1e9,
               "1 to 1e9 pixels each way");
    lens.near_plane = dv_positive(call, "near");
    lens.aspect = dv_skip_none(call) ? 0 : dv_positive(call, "aspect");
    dv_require(call, lens.aspect <= 1e9, "at most 1e9");
    dv_output(call, NPY_FLOAT64, DV_EYE_WIDTH);
    return dv_map_rows(call, dv_kernels->screen_eyes, &lens, 15);
}

/* Reads the cameras and the points; the results are a pixel, a number and a flag a point. */
static void sight_points(dv_call *call)
{
    dv_frames(call, "camera", DV_EYE_WIDTH);
    dv_input(call, "points", 3);
    dv_output(call, NPY_FLOAT64, 2);
    dv_output(call, NPY_FLOAT64, 0);
    dv_output(call, NPY_BOOL, 0);
}

DV_BINDING(screen_project)
{
    sight_points(call);
    return dv_map_rows(call, dv_kernels->screen_project, NULL, 1.5);
}

DV_BINDING(screen_indicators)
{
    dv_indicator_style style;
    sight_points(call);
    style.edge = dv_number(call, "edge_percent");
    dv_require(call, style.edge >= 0 && style.edge <= 1, "a fraction from 0 to 1");
    style.clamp_visible = dv_flag(call, "clamp_visible");
    return dv_map_rows(call, dv_kernels->screen_indicators, &style, 2);
}

DV_BINDING(screen_unproject)
{
    dv_frames(call, "camera", DV_EYE_WIDTH);
    dv_input(call, "pixels", 2);
    dv_output(call, NPY_FLOAT64, 3);
    dv_output(call, NPY_FLOAT64, 3);
    return dv_map_rows(call, dv_kernels->screen_unproject, NULL, 4);
}

PyMethodDef dv_screen_methods[] = {
    DV_METHOD(screen_eyes),
    DV_METHOD(screen_project),
    DV_METHOD(screen_indicators),
    DV_METHOD(screen_unproject),
    {0},
};
