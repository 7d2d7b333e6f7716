/* Spline has checked the values in its tables. Their sizes are checked again here. */
#include "python/call.h"

#include "algorithms/stations.h"
#include "kernels/spline.h"

static const double *read_sized(dv_call *call, const char *name, int width, size_t least)
{
    size_t rows;
    const double *table = dv_lookup_table(call, name, width, &rows);
    dv_require_shape(call, rows >= least, "a whole table");
    return table;
}

/* Reads the cubics and the steps. */
static dv_spline read_cubics(dv_call *call)
{
    dv_spline spline = {0};
    size_t rows;
    spline.cubics = (const dv_cubic *)dv_lookup_table(call, "cubics", DV_CUBIC_WIDTH, &rows);
    if (rows == 0)
        dv_refuse(call, dv_parameter_error,
                  "a spline must have at least one point to be sampled, got none");
    spline.segments = rows - (rows > 0);
    spline.steps = dv_count(call, "steps");
    dv_require(call, spline.steps > 0, "at least 1");
    dv_require_room(call, (double)spline.segments * (double)spline.steps * sizeof(double),
                    "the table of distances");
    return spline;
}

/* Reads the cubics, the steps and the table of distances. */
static dv_spline read_spline(dv_call *call)
{
    dv_spline spline = read_cubics(call);
    spline.distances = read_sized(call, "distances", 0, spline.segments * spline.steps + 2);
    return spline;
}

/* Reads a spline and where to sample it: an array of distances, or a tuple from spline_stations. */
static dv_stations read_stations(dv_call *call)
{
    dv_stations stations = {.spline = read_spline(call)};
    if (call->args_left == 0 || !PyTuple_Check(*call->args)) {
        dv_input(call, "distance", 0);
        return stations;
    }
    double numbers[4];
    dv_numbers(call, "stations", numbers, DV_FOUR, "a count, a first distance, a step and a last");
    dv_require(call, numbers[0] >= 0, "zero or more");
    dv_generate(call, numbers[0]);
    stations.last_row = numbers[0] - 1;
    stations.first = numbers[1], stations.step = numbers[2], stations.last = numbers[3];
    return stations;
}

DV_BINDING(spline_cubics)
{
    dv_knots knots;
    knots.points = dv_lookup_table(call, "points", 3, &knots.count);
    knots.types = read_sized(call, "point_types", 0, knots.count);
    knots.arrive = read_sized(call, "arrive_tangents", 3, knots.count);
    knots.leave = read_sized(call, "leave_tangents", 3, knots.count);
    knots.closed = dv_flag(call, "closed");
    dv_generate(call, knots.count > 0 ? (double)knots.count + knots.closed : 0);
    return dv_map_to_new(call, DV_CUBIC_WIDTH, dv_kernels->spline_cubics, &knots, 20);
}

DV_BINDING(spline_lengths)
{
    dv_spline_measure measure = {.spline = read_cubics(call)};
    measure.types = read_sized(call, "point_types", 0, measure.spline.segments);
    measure.scale = dv_vector(call, "scale");
    dv_generate(call, (double)measure.spline.segments * (double)measure.spline.steps);
    return dv_map_to_new(call, 0, dv_kernels->spline_lengths, &measure, 10);
}

DV_BINDING(spline_controls)
{
    dv_input(call, "own", 4);
    dv_input(call, "before", 4);
    dv_input(call, "after", 4);
    dv_input(call, "span", 0);
    return dv_map_to_new(call, 4, dv_kernels->spline_controls, NULL, 20);
}

static double read_distance(dv_call *call, const char *name, double length)
{
    double distance = dv_number(call, name);
    return distance <= 0 ? 0 : distance < length ? distance : length;
}

/* Reads the spline's length and whether it is closed, and then the user's three arguments. */
static dv_spline_range read_range(dv_call *call)
{
    dv_spline_range range;
    double length = dv_number(call, "length");
    bool closed = dv_flag(call, "closed");
    range.with_ends = dv_flag(call, "include_endpoints");
    range.start = read_distance(call, "start", length);
    PyObject *start = call->value;
    range.end = dv_skip_none(call) ? length : read_distance(call, "end", length);
    if (range.end < range.start)
        dv_refuse(call, dv_parameter_error, "end must not be before start, got %R and %R",
                  call->value, start);
    range.is_loop = closed && range.start == 0 && range.end == length;
    return range;
}

/* Returns the four numbers that read_stations takes. The last arguments are a count and a spacing,
 * of which one is None. */
DV_BINDING(spline_stations)
{
    static const char *const modes[] = {"fixed", "even", NULL};
    bool is_even = dv_choice(call, "mode", modes);
    dv_spline_range range = read_range(call);
    dv_progression at;
    if (dv_skip_none(call)) {
        at = dv_stations_by_spacing(range, dv_positive(call, "spacing"), is_even);
    } else {
        at = dv_stations_by_count(range, (double)dv_count(call, "count"));
        dv_skip_none(call);
    }
    if (call->failed)
        return dv_end(call, NULL);
    return dv_end(call, dv_own(call, Py_BuildValue("Nddd", PyLong_FromDouble(at.count), at.first,
                                                   at.step, at.last)));
}

DV_BINDING(spline_values)
{
    dv_stations stations = read_stations(call);
    return dv_map_to_doubles(call, 3, dv_kernels->spline_values, &stations,
                             call->input_count ? 8 : 1);
}

DV_BINDING(spline_rotations)
{
    dv_spline_frames frames = {.stations = read_stations(call)};
    size_t turns = frames.stations.spline.segments + 2;
    frames.controls = dv_skip_none(call) ? NULL : read_sized(call, "controls", 4, turns);
    frames.turns = read_sized(call, "turns", 4, frames.controls ? turns : 1);
    frames.before = dv_quaternion(call, "rotation");
    frames.after = dv_quaternion(call, "rotation_offset");
    return dv_map_to_new(call, 4, dv_kernels->spline_rotations, &frames, frames.controls ? 30 : 8);
}

DV_BINDING(spline_tree)
{
    dv_spline spline = read_cubics(call);
    npy_intp shape[] = {(npy_intp)(dv_first_segment_node(spline.segments) + spline.segments),
                        DV_NODE_WIDTH};
    PyArrayObject *nodes = dv_new_array(call, 2, shape, NPY_FLOAT64);
    if (dv_start_work(call, 60 * (double)shape[0])) {
        dv_kernels->spline_tree(PyArray_DATA(nodes), &spline);
        dv_end_work(call);
    }
    return dv_end(call, (PyObject *)nodes);
}

DV_BINDING(spline_closest)
{
    dv_spline_tree tree = {.spline = read_spline(call)};
    tree.first_segment = dv_first_segment_node(tree.spline.segments);
    tree.nodes =
        read_sized(call, "nodes", DV_NODE_WIDTH, tree.first_segment + tree.spline.segments);
    tree.planar = dv_flag(call, "planar");
    dv_expect_points(call);
    tree.width = (size_t)dv_input_of_either(call, "points", tree.planar ? 2 : 3, 3);
    tree.reach = dv_skip_none(call) ? INFINITY : dv_number(call, "reach");
    dv_output(call, NPY_FLOAT64, 0);
    dv_output(call, NPY_FLOAT64, 0);
    dv_output(call, NPY_FLOAT64, 3);
    /* At worst, as at the centre of a circle, every segment has to be searched. */
    return dv_map_rows(call, dv_kernels->spline_closest, &tree,
                       200 + 4 * (double)tree.spline.segments);
}

PyMethodDef dv_spline_methods[] = {
    DV_METHOD(spline_cubics),   DV_METHOD(spline_lengths), DV_METHOD(spline_controls),
    DV_METHOD(spline_stations), DV_METHOD(spline_values),  DV_METHOD(spline_rotations),
    DV_METHOD(spline_tree),     DV_METHOD(spline_closest), {0},
};
