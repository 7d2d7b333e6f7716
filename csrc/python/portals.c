/* Portal has checked the values in its row. */
#include "python/call.h"

#include "kernels/portals.h"
#include "kernels/screen.h"

static dv_portal_list read_portals(dv_call *call, size_t least)
{
    dv_portal_list list;
    list.portals =
        (const dv_portal *)dv_lookup_table(call, "portals", DV_PORTAL_WIDTH, &list.count);
    dv_require_shape(call, list.count >= least, "at least one portal");
    return list;
}

DV_BINDING(portals_map)
{
    dv_portal_list list = read_portals(call, 1);
    dv_portal portal = call->failed ? (dv_portal){.half_width = 0} : list.portals[0];
    bool vectors = dv_flag(call, "vectors");
    if (vectors)
        portal.entry = portal.exit = (dv_vec3){0, 0, 0};
    else
        dv_expect_points(call);
    dv_input(call, vectors ? "vectors" : "points", 3);
    return dv_map_to_doubles(call, 3, dv_kernels->portals_map, &portal, 1.5);
}

static void read_bodies(dv_call *call)
{
    dv_input(call, "location", 3);
    dv_input(call, "velocity", 3);
    dv_input(call, "seconds", 0);
    dv_input(call, "emerging", 3);
}

DV_BINDING(portals_sweep)
{
    dv_portal_list list = read_portals(call, 0);
    dv_coarse_plane *planes = dv_scratch(call, (double)list.count * sizeof *planes);
    dv_portal_sweep sweep = planes ? dv_plan_sweep(planes, list) : (dv_portal_sweep){.extent = 0};
    read_bodies(call);
    dv_output(call, NPY_FLOAT64, 3);
    dv_output(call, NPY_FLOAT64, 3);
    dv_output(call, NPY_BOOL, 0);
    return dv_map_rows(call, dv_kernels->portals_sweep, &sweep, 2 + 0.4 * (double)list.count);
}

DV_BINDING(portals_cross)
{
    dv_portal_list list = read_portals(call, 1);
    read_bodies(call);
    dv_output(call, NPY_INT64, 0);
    dv_output(call, NPY_FLOAT64, 0);
    for (int i = 0; i < 3; i++)
        dv_output(call, NPY_FLOAT64, 3);
    return dv_map_rows(call, dv_kernels->portals_cross, &list, 12 + (double)list.count);
}

DV_BINDING(portals_capture)
{
    dv_portal_list list = read_portals(call, 1);
    dv_input(call, "camera", DV_EYE_WIDTH);
    dv_output(call, NPY_BOOL, 0);
    dv_output(call, NPY_FLOAT64, 4);
    dv_output(call, NPY_FLOAT64, 3 * DV_MAX_CORNERS);
    dv_output(call, NPY_FLOAT64, 16);
    return dv_map_rows(call, dv_kernels->portals_capture, list.portals, 150);
}

PyMethodDef dv_portals_methods[] = {
    DV_METHOD(portals_map),
    DV_METHOD(portals_sweep),
    DV_METHOD(portals_cross),
    DV_METHOD(portals_capture),
    {0},
};
