/* Rays and lines of sight against the ground of the dv_pyramid in `params`. */
#include "kernels/rays.h"
#include "kernels/rays_walk.h"
#include "simd/vec3.h"

/* The steepest slope on which a point is still told from the ground under it. Without a bound, one
 * wild sample would thicken the skin of the whole terrain. */
#define RAY_STEEPEST 1e6

DV_INLINE dv_height_range range_of_all(const dv_pyramid *pyramid)
{
    return pyramid->ranges[dv_level_start(pyramid, pyramid->top)];
}

/* In cells. The places of the samples are rounded too. */
DV_INLINE wd blur_on_axis(const dv_grid_axis *axis, wd at)
{
    wd size = wd_add(wd_abs(at), wd_splat(fabs(axis->origin) + fabs(dv_axis_end(*axis))));
    return wd_scale(size, DV_RAY_ROUNDING / axis->spacing);
}

DV_INLINE wd blur_sideways(const dv_heightfield *field, wvec3 point)
{
    return wd_add(blur_on_axis(&field->x, point.x), blur_on_axis(&field->y, point.y));
}

DV_INLINE wd blur_of_height(const dv_heightfield *field, wd z)
{
    return wd_scale(wd_add(wd_abs(z), wd_splat(fabs(field->base))), DV_RAY_ROUNDING);
}

/* A height well above what rounding can put between a point and the ground it was draped on. */
DV_INLINE wd skin_at(const dv_pyramid *pyramid, wvec3 point)
{
    const dv_heightfield *field = &pyramid->field;
    wd spacing = wd_max(wd_splat(field->x.spacing), wd_splat(field->y.spacing));
    wd rise = wd_min(wd_splat(pyramid->rise), wd_scale(spacing, RAY_STEEPEST));
    wd blur = wd_mul_add(blur_sideways(field, point), rise, blur_of_height(field, point.z));
    return wd_mul_add(blur, wd_splat(16), wd_splat(0x1p-300)); /* some, even where all is 0 */
}

/* Also narrows the course to where rays are within the map on this axis. One that starts there
 * starts in the cell that height_at uses, and one that does not move on the axis stays in that. */
DV_INLINE wray_axis aim_on_axis(wcourse *course, const dv_grid_axis *grid, wd at, wd way)
{
    wd cell, share = locate_on_axis(&cell, grid, at, false), spacing = wd_splat(grid->spacing);
    wd inside = wd_min(wd_add(cell, share), wd_scale(wd_add(cell, wd_splat(1)), 1 - 0x1p-53));
    wd outside = wd_div(wd_sub(at, wd_splat(grid->origin)), spacing);
    wd step = wd_add(wd_div(way, spacing), wd_zero()); /* never -0 */
    wm is_inside = wd_is_finite(share);
    wray_axis axis = {wd_select(is_inside, inside, outside), step, wd_div(wd_splat(1), step)};

    wd blur = blur_on_axis(grid, at), cells = wd_splat((double)(grid->samples - 1));
    wd a = crossing(axis, wd_negate(blur)), b = crossing(axis, wd_add(cells, blur));
    wm arrives = wm_or(is_inside, wd_is_finite(axis.pace));
    course->enter = wd_select(arrives, wd_max(wd_min(a, b), course->enter), wd_splat(INFINITY));
    course->exit = wd_min(wd_max(a, b), course->exit);
    return axis;
}

/* The distance beyond which rays are above or below all ground for good. */
DV_INLINE wd way_out_of_range(const dv_pyramid *pyramid, const wray *ray)
{
    dv_height_range all = range_of_all(pyramid);
    wd up = wd_sub(wd_add(wd_splat(all.high), ray->skin), ray->z);
    wd down = wd_sub(ray->z, wd_sub(wd_splat(all.low), ray->skin));
    return wd_div(wd_select(wd_less(ray->climb, wd_zero()), down, up), wd_abs(ray->climb));
}

/* Sends off rays from origins, raised by `lift`, along unit vectors. None can be cast that is not
 * finite, has a limit of NaN, or reaches the map from too far away to tell its cells apart. */
DV_SIMD_INLINE void send_rays(ray_walk *walk, size_t first, wvec3 origin, wvec3 way, wd lift,
                              wd limit)
{
    const dv_pyramid *pyramid = walk->pyramid;
    const dv_heightfield *field = &pyramid->field;
    wray ray = {.z = wd_add(wd_sub(origin.z, wd_splat(field->base)), lift),
                .climb = way.z,
                .blur_z = blur_of_height(field, origin.z),
                .blur_sideways = blur_sideways(field, origin),
                .skin = skin_at(pyramid, origin),
                .lift = lift};
    wcourse course = {.enter = wd_zero(), .exit = wd_splat(DBL_MAX)};
    ray.x = aim_on_axis(&course, &field->x, origin.x, way.x);
    ray.y = aim_on_axis(&course, &field->y, origin.y, way.y);
    limit = wd_add(limit, wd_add(wvec3_taint(origin), wvec3_taint(way)));
    wd stop = wd_min(wd_min(way_out_of_range(pyramid, &ray), course.exit), limit);
    wm is_sharp = wd_less(ray.blur_sideways, wd_splat(0.25));
    course.stop = wd_or_nan(wm_or(is_sharp, wd_less(stop, course.enter)), stop);
    add_to_walk(walk, first, &ray, course);
}

DV_INLINE wd distances_walked(const ray_walk *walk, size_t first)
{
    return wd_gather(&walk->touches->distance, 3, dv_indices_from(first, 1));
}

DV_INLINE bool is_cell_a_hole(const dv_heightfield *field, double column, double row)
{
    const double *first = field->heights + (size_t)row * field->x.samples + (size_t)column;
    const double *second = first + field->x.samples;
    return !isfinite((first[0] + first[1]) + (second[0] + second[1]));
}

/* Puts an X and Y that rounding may have moved back into the cell that was hit. Lookups give the
 * cell's far edges to its neighbours, so beside a hole it stays just short of those. */
DV_INLINE void keep_in_cell(double place[2], const dv_heightfield *field, ray_touch touch)
{
    const dv_grid_axis *axes[] = {&field->x, &field->y};
    double cell[] = {touch.column, touch.row}, owner[2];
    for (size_t k = 0; k < 2; k++) {
        double low = cell[k] * axes[k]->spacing + axes[k]->origin;
        double high = (cell[k] + 1) * axes[k]->spacing + axes[k]->origin;
        place[k] = place[k] < low ? low : place[k] < high ? place[k] : high;
        owner[k] = cell[k] + (place[k] == high && cell[k] + 2 < (double)axes[k]->samples);
    }
    for (size_t k = 0; k < 2; k++) {
        if (owner[k] != cell[k] && is_cell_a_hole(field, owner[0], owner[1]))
            place[k] = nextafter(place[k], -INFINITY);
    }
}

/* Runs a lookup of heightfield.c on xyz triples. */
static void look_up_ground(double *out, dv_row_kernel *lookup, const double *points, size_t count,
                           dv_heightfield field)
{
    field.width = 3;
    lookup(&(dv_batch){.out = {out}, .in = {points}, .count = count, .params = &field});
}

/* Fills in the locations and the normals of rays_cast, from its distances. The heights and the
 * normals are those of the lookups, to the bit. */
static void locate_hits(const dv_batch *batch, const ray_walk *walk)
{
    const dv_heightfield *field = &walk->pyramid->field;
    const double *distance = batch->out[1];
    double *location = batch->out[2], ground[DV_TILE];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wvec3 origin = wvec3_load(batch->in[0] + 3 * i);
        wvec3 way = wvec3_unit(wvec3_load(batch->in[1] + 3 * i));
        wvec3_store(location + 3 * i, wvec3_advance(origin, way, wd_load(distance + i)));
    }
    for (size_t i = 0; i < batch->count; i++) {
        if (isfinite(distance[i]))
            keep_in_cell(location + 3 * i, field, walk->touches[i]);
    }
    look_up_ground(batch->out[3], heightfield_normals, location, batch->count, *field);
    look_up_ground(ground, heightfield_heights, location, batch->count, *field);
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wvec3 place = wvec3_load(location + 3 * i);
        place.z = wd_load(ground + i);
        wvec3_store(location + 3 * i, wvec3_tainted(place, wd_zero()));
    }
}

/* Origins, directions and the greatest distances, to the five fields of Hits. A ray that starts on
 * the ground is raised by its skin, and what it touches within twice that is at distance 0. */
static void rays_cast(const dv_batch *batch)
{
    const dv_pyramid *pyramid = batch->params;
    const double *origins = batch->in[0], *limits = batch->in[2];
    double ground[DV_TILE], nearby[DV_TILE];
    look_up_ground(ground, heightfield_heights, origins, batch->count, pyramid->field);
    ray_walk walk;
    begin_walk(&walk, pyramid);
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wvec3 origin = wvec3_load(origins + 3 * i);
        wvec3 way = wvec3_unit(wvec3_load(batch->in[1] + 3 * i));
        wd skin = skin_at(pyramid, origin), gap = wd_abs(wd_sub(origin.z, wd_load(ground + i)));
        wd lift = wd_keep(wd_less_equal(gap, wd_scale(skin, 0.5)), skin);
        wd limit = wd_load(limits + i), reach = wd_add(lift, lift);
        wd_store(nearby + i, reach);
        limit = wd_or_nan(wd_less_equal(wd_zero(), limit), wd_add(limit, reach));
        send_rays(&walk, i, origin, way, lift, limit);
    }
    finish_walk(&walk);
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wd distance = distances_walked(&walk, i);
        distance = wd_drop(wd_less_equal(distance, wd_load(nearby + i)), distance);
        distance = wd_select(wd_less(wd_load(limits + i), distance), wd_splat(INFINITY), distance);
        wm_store((uint8_t *)batch->out[0] + i, wd_is_finite(distance));
        wd_store((double *)batch->out[1] + i, distance);
        wd_store_int64((int64_t *)batch->out[4] + i, wd_splat(-1));
    }
    locate_hits(batch, &walk);
}

/* How far a point is outside the box around all ground, on the axis where that is most. */
DV_INLINE wd way_to_box(const dv_pyramid *pyramid, wvec3 point)
{
    const dv_heightfield *field = &pyramid->field;
    dv_height_range all = range_of_all(pyramid);
    dv_vec3 low = {field->x.origin, field->y.origin, field->base + all.low};
    dv_vec3 high = {dv_axis_end(field->x), dv_axis_end(field->y), field->base + all.high};
    wvec3 under = wvec3_sub(wvec3_splat(low), point), over = wvec3_sub(point, wvec3_splat(high));
    wd level = wd_max(wd_max(under.x, over.x), wd_max(under.y, over.y));
    return wd_max(wd_max(level, wd_max(under.z, over.z)), wd_zero());
}

/* Whether a comes before b; where they are equal, `otherwise`. */
DV_INLINE wm is_before(wd a, wd b, wm otherwise)
{
    return wm_or(wd_less(a, b), wm_and(wd_equal(a, b), otherwise));
}

/* Which end to walk from does not depend on which was given first, and so neither does the answer.
 * The one nearer to the terrain rounds less, and the lower is likelier to be hidden soon. */
DV_INLINE wm walks_first(const dv_pyramid *pyramid, wvec3 a, wvec3 b)
{
    wm by_place = is_before(a.z, b.z, is_before(a.x, b.x, wd_less(a.y, b.y)));
    return is_before(way_to_box(pyramid, a), way_to_box(pyramid, b), by_place);
}

/* Pairs of points, to whether no ground lies between them. Both are raised by the skin, so that
 * what is on the ground counts as above it. */
static void rays_visible(const dv_batch *batch)
{
    const dv_pyramid *pyramid = batch->params;
    double lengths[DV_TILE];
    ray_walk walk;
    begin_walk(&walk, pyramid);
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wvec3 a = wvec3_load(batch->in[0] + 3 * i), b = wvec3_load(batch->in[1] + 3 * i);
        wm in_order = walks_first(pyramid, a, b);
        wvec3 start = wvec3_select(in_order, a, b), end = wvec3_select(in_order, b, a);
        wvec3 way = wvec3_sub(end, start);
        wd start_skin = skin_at(pyramid, start);
        start.z = wd_add(start.z, start_skin);
        way.z = wd_add(way.z, wd_sub(skin_at(pyramid, end), start_skin));
        wd length = wvec3_length(way);
        wd_store(lengths + i, length);
        send_rays(&walk, i, start, wvec3_div(way, length), wd_zero(), length);
    }
    finish_walk(&walk);
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wd length = wd_load(lengths + i);
        wm is_clear = wd_less(length, distances_walked(&walk, i));
        wm_store((uint8_t *)batch->out[0] + i, wm_or(is_clear, wd_equal(length, wd_zero())));
    }
}
