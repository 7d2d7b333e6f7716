#include "python/call.h"

#include "kernels/screen.h"
#include "algorithms/declutter.h"

/* Camera has checked the three inputs' values. */
DV_BINDING(screen_eyes)
{
    dv_lens lens;
    dv_input(call, "location", 3);
    dv_input(call, "rotation", 4);
    dv_input(call, "span", 0);
    lens.orthographic = dv_flag(call, "orthographic");
    double viewport[4];
    dv_numbers(call, "viewport", viewport, DV_TWO, "2 numbers (width, height)");
    lens.width = viewport[0], lens.height = viewport[1];
    dv_require(call, fmin(lens.width, lens.height) >= 1 && fmax(lens.width, lens.height) <= 1e9,
               "1 to 1e9 pixels each way");
    lens.near_plane = dv_positive(call, "near");
    lens.aspect = dv_skip_none(call) ? 0 : dv_positive(call, "aspect");
    dv_require(call, lens.aspect <= 1e9, "at most 1e9");
    return dv_map_to_new(call, DV_EYE_WIDTH, dv_kernels->screen_eyes, &lens, 15);
}

/* Reads the cameras and the points; the results are a pixel, a number and a flag a point. */
static void read_projection(dv_call *call, const char *name)
{
    dv_frames(call, "camera", DV_EYE_WIDTH);
    dv_points(call, name);
    dv_output(call, NPY_FLOAT64, 2);
    dv_output(call, NPY_FLOAT64, 0);
    dv_output(call, NPY_BOOL, 0);
}

DV_BINDING(screen_project)
{
    read_projection(call, "points");
    return dv_map_rows(call, dv_kernels->screen_project, NULL, 1.5);
}

static void read_margins(dv_call *call, double margins[DV_SIDES])
{
    int given = dv_numbers(call, "margin", margins, DV_BARE | DV_TWO | DV_FOUR,
                           "one number, 2 (x, y) or 4 (left, top, right, bottom)");
    for (int side = 0; side < DV_SIDES; side++) {
        margins[side] = margins[given > 0 ? side % given : 0];
        dv_require(call, margins[side] >= 0, "zero or more");
    }
}

/* Reads `edge_percent`, `margin` and `safe_aspect`. All cameras have the viewport of the first. */
static dv_indicator_style read_inset(dv_call *call)
{
    double edge = dv_number(call, "edge_percent"), margins[DV_SIDES];
    dv_require(call, edge >= 0 && edge <= 1, "a fraction from 0 to 1");
    read_margins(call, margins);
    double safe_aspect = dv_skip_none(call) ? INFINITY : dv_positive(call, "safe_aspect");
    dv_indicator_style style = {.edges = {edge, edge, edge, edge}};
    if (call->failed || edge == 0 || PyArray_SIZE(call->frames.array) == 0)
        return style;

    const dv_eye *eye = PyArray_DATA(call->frames.array);
    double across = edge * fmin(safe_aspect * eye->half_height / eye->half_width, 1);
    for (int side = 0; side < DV_SIDES; side++) {
        style.edges[side] = side == DV_LEFT || side == DV_RIGHT
                                ? across - margins[side] / eye->half_width
                                : edge - margins[side] / eye->half_height;
    }
    if (dv_least_edge(&style) < 1e-9 * edge)
        dv_refuse(
            call, dv_parameter_error,
            "margin and safe_aspect must leave a rectangle for the markers, around the middle "
            "of the screen, and leave none");
    return style;
}

DV_BINDING(screen_indicators)
{
    int marked =
        dv_choice(call, "marked", (const char *const[]){"points", "directions", "bearings", NULL});
    read_projection(call, marked == DV_MARK_POINTS ? "points" : "directions");
    dv_indicator_style style = read_inset(call);
    style.clamp_visible = dv_flag(call, "clamp_visible");
    style.marked = (dv_marked)marked;
    return dv_map_rows(call, dv_kernels->screen_indicators, &style, 2);
}

/* Takes all frames' positions in one list, the order, the markers a frame, and the options. */
DV_BINDING(screen_declutter)
{
    dv_clutter clutter;
    size_t total, ranks;
    clutter.positions = dv_lookup_table(call, "positions", 2, &total);
    clutter.order = dv_lookup_table(call, "order", 0, &ranks);
    clutter.markers = dv_count(call, "markers");
    clutter.frames = clutter.markers > 0 ? total / clutter.markers : 0;
    clutter.order_is_shared = ranks != total;
    dv_require_shape(call,
                     clutter.frames * clutter.markers == total &&
                         (ranks == total || ranks == clutter.markers),
                     "the length of a frame");
    clutter.spacing = dv_number(call, "spacing");
    dv_require(call, clutter.spacing >= 1e-9 && clutter.spacing <= 1e9, "1e-9 to 1e9 pixels");
    clutter.hysteresis = dv_number(call, "hysteresis");
    dv_require(call, clutter.hysteresis >= 0 && clutter.hysteresis <= 1e9, "0 to 1e9 pixels");
    clutter.hold = dv_count(call, "hold");
    clutter.film = dv_count(call, "film");
    dv_require(call, clutter.film > 0, "at least one frame");

    PyArrayObject *both = dv_new_array(call, 2, (npy_intp[]){2, (npy_intp)total}, NPY_INT64);
    if (dv_start_work(call, DV_DECLUTTER_COST * (double)total)) {
        clutter.leaders = PyArray_DATA(both);
        clutter.counts = clutter.leaders + total;
        dv_declutter(&call->run, &clutter);
        dv_end_work(call);
    }
    return dv_end(call, (PyObject *)both);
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
    DV_METHOD(screen_eyes),      DV_METHOD(screen_project),   DV_METHOD(screen_indicators),
    DV_METHOD(screen_declutter), DV_METHOD(screen_unproject), {0},
};
