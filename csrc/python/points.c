#include "python/call.h"

#include "kernels/points.h"
#include "kernels/single.h"

/* No coordinate may overflow anywhere within `reach` times the axes of `from`. */
static void require_finite_reach(dv_call *call, dv_vec3 from, dv_axes axes, dv_vec3 reach,
                                 const char *names)
{
    dv_vec3 bound = dv_vec3_advance(dv_vec3_abs(from), dv_vec3_abs(axes.x), reach.x);
    bound = dv_vec3_advance(bound, dv_vec3_abs(axes.y), reach.y);
    bound = dv_vec3_advance(bound, dv_vec3_abs(axes.z), reach.z);
    if (!dv_vec3_is_finite(bound))
        dv_refuse(call, dv_parameter_error, "%s are so large that coordinates could overflow",
                  names);
}

static dv_axes scale_axes(dv_axes axes, double x, double y, double z)
{
    return (dv_axes){dv_vec3_scale(axes.x, x), dv_vec3_scale(axes.y, y), dv_vec3_scale(axes.z, z)};
}

static PyObject *generate(dv_call *call, dv_row_kernel *kernel, const void *params, double count,
                          double cost)
{
    dv_generate(call, count);
    return dv_map_to_doubles(call, 3, kernel, params, cost);
}

/* Reads `centered` and `out`. */
static PyObject *lattice(dv_call *call, const size_t counts[3], dv_vec3 origin, dv_axes steps)
{
    double count = (double)counts[0] * (double)counts[1] * (double)counts[2];
    dv_vec3 reach = {(double)counts[0] - 1, (double)counts[1] - 1, (double)counts[2] - 1};
    dv_grid grid = {origin, steps, counts[0], counts[1]};
    if (dv_flag(call, "centered")) {
        grid.first = dv_vec3_advance(grid.first, steps.x, -reach.x / 2);
        grid.first = dv_vec3_advance(grid.first, steps.y, -reach.y / 2);
        grid.first = dv_vec3_advance(grid.first, steps.z, -reach.z / 2);
    }
    if (count > 0)
        require_finite_reach(call, grid.first, steps, reach, "origin and spacing");
    return generate(call, dv_kernels->points_grid, &grid, count, 0.5);
}

DV_BINDING(points_grid)
{
    size_t counts[3] = {1, 1, 1};
    int axes = dv_counts(call, "dimensions", counts, 2, 3);
    double spacing[4];
    const char *expected =
        axes == 2 ? "one number or 2, like dimensions" : "one number or 3, like dimensions";
    if (dv_numbers(call, "spacing", spacing, DV_BARE | (axes == 2 ? DV_TWO : DV_THREE), expected) ==
        0)
        spacing[1] = spacing[2] = spacing[0];
    dv_vec3 origin = dv_point(call, "origin");
    dv_axes steps = scale_axes(dv_rotation(call, "rotation"), spacing[0], spacing[1], spacing[2]);
    return lattice(call, counts, origin, steps);
}

DV_BINDING(points_along)
{
    dv_vec3 origin = dv_point(call, "origin"), direction = dv_direction(call, "direction");
    size_t counts[3] = {dv_count(call, "count"), 1, 1};
    dv_axes steps = {.x = dv_vec3_scale(direction, dv_number(call, "spacing"))};
    return lattice(call, counts, origin, steps);
}

DV_BINDING(points_between)
{
    dv_segment segment;
    segment.start = dv_point(call, "start");
    segment.end = dv_point(call, "end");
    double count = (double)dv_count(call, "count");
    bool with_ends = dv_flag(call, "include_endpoints") && count > 1;
    segment.skip = with_ends ? 0 : 1;
    segment.parts = with_ends ? count - 1 : count + 1;
    if (!dv_vec3_is_finite(dv_vec3_sub(segment.end, segment.start)))
        dv_refuse(call, dv_parameter_error,
                  "start and end are so far apart that coordinates would overflow");
    return generate(call, dv_kernels->points_between, &segment, count, 1);
}

/* Reads the arguments that all round shapes start with. Only the sphere has a `height`. */
static dv_round read_round(dv_call *call, const char *angle_name, double height)
{
    dv_round shape = {.count = (double)dv_count(call, "count")};
    double radius = fabs(dv_number(call, "radius"));
    shape.center = dv_point(call, "center");
    shape.axes = scale_axes(dv_rotation(call, "rotation"), radius, radius, radius);
    shape.start = fmod(dv_number(call, angle_name), 360);
    require_finite_reach(call, shape.center, shape.axes, (dv_vec3){1, 1, height},
                         "center and radius");
    return shape;
}

/* Reads `include_endpoint`. */
static double read_arc_step(dv_call *call, double count, double sweep)
{
    double parts = count - dv_flag(call, "include_endpoint");
    return parts > 0 ? fmod(sweep / parts, 360) : 0;
}

DV_BINDING(points_arc)
{
    dv_round arc = read_round(call, "start_angle", 0);
    arc.step = read_arc_step(call, arc.count, dv_number(call, "arc_angle"));
    return generate(call, dv_kernels->points_arc, &arc, arc.count, 2);
}

/* The rotations at an arc's points. If they are fixed, there is only one. */
DV_BINDING(points_arc_rotations)
{
    static const char *const ORIENTATIONS[] = {
        "fixed", "face_center", "face_away_from_center", "follow_path", "face_against_path", NULL,
    };
    dv_yaws yaws;
    double count = (double)dv_count(call, "count");
    dv_quat plane = dv_quaternion(call, "rotation");
    yaws.start = fmod(dv_number(call, "start_angle"), 360);
    double sweep = dv_number(call, "arc_angle"), ahead = sweep < 0 ? -90 : 90;
    yaws.step = read_arc_step(call, count, sweep);
    int orientation = dv_choice(call, "orientation", ORIENTATIONS);
    double turns[] = {-yaws.start, 180, 0, ahead, -ahead}; /* for each orientation */
    yaws.start += turns[orientation];

    dv_quat offset = dv_quaternion(call, "rotation_offset"), half_turn = {0, 0, 1, 0};
    yaws.level = dv_quat_product(plane, offset);
    yaws.turned = dv_quat_product(plane, dv_quat_product(half_turn, offset));
    dv_generate(call, orientation == 0 ? 1 : count);
    return dv_map_to_new(call, 4, dv_kernels->points_yaws, &yaws, 2);
}

DV_BINDING(points_disc)
{
    dv_round disc = read_round(call, "angle_offset", 0);
    if (disc.count == 1) /* the centre */
        disc.axes = scale_axes(disc.axes, 0, 0, 0);
    return generate(call, dv_kernels->points_disc, &disc, disc.count, 1);
}

DV_BINDING(points_sphere)
{
    dv_round sphere = read_round(call, "angle_offset", 1);
    if (sphere.count == 1) { /* the top */
        sphere.center = dv_vec3_add(sphere.center, sphere.axes.z);
        sphere.axes = scale_axes(sphere.axes, 0, 0, 0);
    }
    return generate(call, dv_kernels->points_sphere, &sphere, sphere.count, 1);
}

PyMethodDef dv_points_methods[] = {
    DV_METHOD(points_grid),          DV_METHOD(points_along),
    DV_METHOD(points_between),       DV_METHOD(points_arc),
    DV_METHOD(points_arc_rotations), DV_METHOD(points_disc),
    DV_METHOD(points_sphere),        {0},
};
