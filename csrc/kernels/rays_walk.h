/* The walk of rays through a pyramid, to the first place where each touches the ground.
 *
 * A step looks at the block that a ray is in. If the ray may meet the ground there, it goes down a
 * level, and otherwise on to the next block. Each step starts at the very distance where the last
 * one ended, and which block that is in follows from the distances at which the grid's lines are
 * crossed. So no stretch is left out, and a touch has the same bits whichever levels led to it.
 *
 * No two rays take the same number of steps. They walk in a pool, a lane each, and one that has
 * finished makes room for the next. */
#pragma once

#include "kernels/loop.h"
#include "kernels/rays_cell.h"

enum { RAY_POOL = 64 };

/* The columns of the pool. First come those of a wray. */
enum {
    RAY_X,
    RAY_Y = RAY_X + 3,
    RAY_Z = RAY_Y + 3,
    RAY_CLIMB,
    RAY_BLUR_Z,
    RAY_BLUR_SIDEWAYS,
    RAY_SKIN,
    RAY_LIFT,
    RAY_AT,     /* the distance that it has come */
    RAY_EXIT,   /* where it leaves the map */
    RAY_STOP,   /* no touch further away is of interest */
    RAY_SIDE,   /* of the blocks on its level */
    RAY_NUMBER, /* its row in the batch */
    RAY_COLUMNS,
};

typedef struct {
    double distance; /* infinite for a miss, NaN if it cannot be cast; may be beyond the limit */
    double column, row;
} ray_touch;

typedef struct {
    double pool[RAY_COLUMNS][RAY_POOL];
    size_t count; /* lanes beyond these hold leftovers: safe to step, as their sides are real */
    const dv_pyramid *pyramid;
    ray_touch touches[DV_TILE];
} ray_walk;

/* What a step found, for each place in the pool. */
typedef struct {
    double distance[RAY_POOL], column[RAY_POOL], row[RAY_POOL];
} ray_findings;

DV_INLINE wd pooled(const ray_walk *walk, size_t column, size_t i)
{
    return wd_load(walk->pool[column] + i);
}

DV_INLINE wray pooled_rays(const ray_walk *walk, size_t i)
{
    return (wray){
        .x = {pooled(walk, RAY_X, i), pooled(walk, RAY_X + 1, i), pooled(walk, RAY_X + 2, i)},
        .y = {pooled(walk, RAY_Y, i), pooled(walk, RAY_Y + 1, i), pooled(walk, RAY_Y + 2, i)},
        .z = pooled(walk, RAY_Z, i),
        .climb = pooled(walk, RAY_CLIMB, i),
        .blur_z = pooled(walk, RAY_BLUR_Z, i),
        .blur_sideways = pooled(walk, RAY_BLUR_SIDEWAYS, i),
        .skin = pooled(walk, RAY_SKIN, i),
        .lift = pooled(walk, RAY_LIFT, i),
    };
}

/* The distance at which a line of the grid is crossed. NaN for a ray that runs along it. */
DV_INLINE wd crossing(wray_axis axis, wd line)
{
    return wd_mul(wd_sub(line, axis.start), axis.pace);
}

/* Where rays are on one axis of their levels. */
typedef struct {
    wd block, blocks; /* which one, of how many */
    wd next, leave;   /* the line ahead, counted in blocks, and the distance to it */
} wstation;

/* Beyond the border it is in the outermost block, and never leaves that. */
DV_INLINE wstation station_at(wray_axis axis, size_t samples, wd at, wd side, wd scale)
{
    wd one = wd_splat(1), last = wd_floor(wd_scale(scale, (double)(samples - 2)));
    wd nearest = wd_round(wd_mul(wd_mul_add(at, axis.step, axis.start), scale));
    wd ahead = wd_keep(wd_less(wd_zero(), axis.pace), one);
    wm is_short = wd_less(at, crossing(axis, wd_mul(nearest, side)));
    wd block = wd_sub(nearest, wd_select(is_short, ahead, wd_sub(one, ahead)));
    block = wd_min(wd_max(block, wd_zero()), last); /* NaN gives 0 */
    wd next = wd_add(block, ahead), leave = crossing(axis, wd_mul(next, side));
    leave = wd_select(wd_less(at, leave), leave, wd_splat(INFINITY));
    return (wstation){block, wd_add(last, one), next, leave};
}

/* Lanes that are in single cells get some range of no meaning. */
DV_INLINE wrange block_range(const dv_pyramid *pyramid, wstation x, wstation y, wd scale,
                             wm in_cell)
{
    wd start = wd_mul(wd_add(wd_scale(scale, pyramid->area), wd_splat(pyramid->rim)), scale);
    wd index = wd_add(wd_floor(start), wd_mul_add(y.block, x.blocks, x.block));
    wrange range;
    wd_gather2(&range.low, &range.high, &pyramid->ranges->low, 2,
               dv_indices_of(wd_drop(in_cell, index)));
    return range;
}

DV_INLINE wm ranges_overlap(wrange a, wrange b)
{
    return wm_and(wd_less_equal(a.low, b.high), wd_less_equal(b.low, a.high));
}

/* The heights that rays pass through between two distances. */
DV_INLINE wrange heights_passed(const wray *ray, wd from, wd to)
{
    wd a = wd_mul_add(from, ray->climb, ray->z), b = wd_mul_add(to, ray->climb, ray->z);
    return (wrange){wd_sub(wd_min(a, b), ray->skin), wd_add(wd_max(a, b), ray->skin)};
}

/* One step of the rays from place i on. Returns which have finished. */
DV_INLINE wm step_rays(ray_walk *walk, ray_findings *found, const dv_pyramid *pyramid, size_t i)
{
    const dv_heightfield *field = &pyramid->field;
    wray ray = pooled_rays(walk, i);
    wd at = pooled(walk, RAY_AT, i), exit = pooled(walk, RAY_EXIT, i);
    wd stop = pooled(walk, RAY_STOP, i), side = pooled(walk, RAY_SIDE, i);
    wd scale = wd_div(wd_splat(1), side), distance = wd_splat(INFINITY);
    wstation x = station_at(ray.x, field->x.samples, at, side, scale);
    wstation y = station_at(ray.y, field->y.samples, at, side, scale);
    wd leave = wd_min(wd_min(x.leave, y.leave), exit);
    wrange passed = heights_passed(&ray, at, wd_min(leave, stop));

    wm in_cell = wd_equal(side, wd_splat(1));
    wm descends =
        wm_clear(ranges_overlap(passed, block_range(pyramid, x, y, scale, in_cell)), in_cell);
    if (wm_any(in_cell)) {
        wpatch cell = cell_at(field, wd_keep(in_cell, x.block), wd_keep(in_cell, y.block));
        wm is_near = wm_and(in_cell, ranges_overlap(passed, cell.range));
        distance = wd_select(is_near, touch_in_cell(&ray, &cell, at, leave), distance);
    }
    wd_store(found->distance + i, distance);
    wd_store(found->column + i, x.block);
    wd_store(found->row + i, y.block);

    /* It goes up a level when it enters another block of that level. */
    wd half = wd_scale(wd_select(wd_less(y.leave, x.leave), y.next, x.next), 0.5);
    wd raised = wd_add(side, wd_keep(wd_equal(wd_floor(half), half), side));
    raised = wd_min(raised, wd_splat((double)pyramid->top));
    wd_store(walk->pool[RAY_SIDE] + i, wd_select(descends, wd_scale(side, 0.5), raised));
    wd_store(walk->pool[RAY_AT] + i, wd_select(descends, at, leave));
    wm is_through = wm_or(wd_not_less(leave, exit), wd_less(stop, leave));
    return wm_or(wm_clear(is_through, descends), wd_is_finite(distance));
}

/* Steps all rays once. The last in the pool take the places of those that finish. */
static void step_pool(ray_walk *walk)
{
    const dv_pyramid pyramid = *walk->pyramid;
    ray_findings found;
    double finished[RAY_POOL + WD_LANES];
    size_t count = 0;
    for (size_t i = 0; i < walk->count; i += WD_LANES) {
        wd places = wd_count_from((double)i);
        wm is_real = wd_less(places, wd_splat((double)walk->count));
        wm ends = wm_and(step_rays(walk, &found, &pyramid, i), is_real);
        count += wd_store_packed(finished + count, places, wm_bits(ends));
    }
    while (count > 0) {
        size_t i = (size_t)(int64_t)finished[--count], last = --walk->count;
        walk->touches[(int64_t)walk->pool[RAY_NUMBER][i]] =
            (ray_touch){found.distance[i], found.column[i], found.row[i]};
        for (size_t k = 0; k < RAY_COLUMNS; k++)
            walk->pool[k][i] = walk->pool[k][last];
    }
}

static void begin_walk(ray_walk *walk, const dv_pyramid *pyramid)
{
    walk->pyramid = pyramid;
    walk->count = 0;
    for (size_t k = 0; k < RAY_COLUMNS; k++) {
        for (size_t i = 0; i < RAY_POOL; i += WD_LANES)
            wd_store(walk->pool[k] + i, wd_splat(1));
    }
}

/* The part of a ray that is over the map, and how much of that is of interest. */
typedef struct {
    wd enter, exit, stop;
} wcourse;

/* The level to start on only changes the speed. A steep ray is best off in its cell, and one that
 * comes from beyond the map at the top. */
DV_INLINE wd first_side(const dv_pyramid *pyramid, const wray *ray, wcourse course)
{
    wd cells = wd_mul(wd_add(wd_abs(ray->x.step), wd_abs(ray->y.step)), course.stop);
    wd top = wd_splat((double)pyramid->top);
    wd side = wd_select(wd_less(cells, wd_splat(8)), wd_splat(1), wd_min(wd_splat(4), top));
    return wd_select(wd_less(wd_zero(), course.enter), top, side);
}

/* Takes on the rays of the batch's rows from `first` on. Where `stop` is NaN, one cannot be cast.
 */
DV_INLINE void add_to_walk(ray_walk *walk, size_t first, const wray *ray, wcourse course)
{
    while (walk->count + WD_LANES > RAY_POOL)
        step_pool(walk);
    wd miss = wd_or_nan(wd_equal(course.stop, course.stop), wd_splat(INFINITY));
    wd_store_column(&walk->touches[first].distance, 3, miss);

    wd side = first_side(walk->pyramid, ray, course);
    const wd columns[RAY_COLUMNS] = {
        ray->x.start,
        ray->x.step,
        ray->x.pace,
        ray->y.start,
        ray->y.step,
        ray->y.pace,
        ray->z,
        ray->climb,
        ray->blur_z,
        ray->blur_sideways,
        ray->skin,
        ray->lift,
        course.enter,
        course.exit,
        course.stop,
        side,
        wd_count_from((double)first),
    };
    unsigned walking = wm_bits(wd_less_equal(course.enter, course.stop));
    size_t added = 0;
    for (size_t k = 0; k < RAY_COLUMNS; k++)
        added = wd_store_packed(walk->pool[k] + walk->count, columns[k], walking);
    walk->count += added;
}

static void finish_walk(ray_walk *walk)
{
    while (walk->count > 0)
        step_pool(walk);
}
