/* Where rays touch the bilinear surface of one cell each.
 *
 * A cell takes what misses it by no more than rounding as a touch, so two cells cannot each leave a
 * crossing to the other. */
#pragma once

#include "kernels/rays.h"
#include "simd/gather.h"

/* Along X or Y, in cells: a ray is at start + distance * step. */
typedef struct {
    wd start, step;
    wd pace; /* 1 / step */
} wray_axis;

typedef struct {
    wray_axis x, y;
    wd z, climb;      /* above the field's base, it is at z + distance * climb */
    wd blur_z;        /* how far rounding may have moved it up or down, */
    wd blur_sideways; /* and along X and Y together, in cells */
    wd skin;          /* more than all rounding does to its height above any cell */
    wd lift;          /* by which it has been raised, because it starts on the ground */
} wray;

typedef struct {
    wd low, high;
} wrange;

/* The surface is corner + along_x u + along_y v + twist u v. A hole's twist is NaN. */
typedef struct {
    wd column, row;
    wd corner, along_x, along_y, twist;
    wrange range;
} wpatch;

DV_INLINE wpatch cell_at(const dv_heightfield *field, wd column, wd row)
{
    dv_indices at = dv_indices_of(wd_add(wd_scale(row, (double)field->x.samples), column));
    wd a, b, c, d;
    wd_gather2(&a, &b, field->heights, 1, at);
    wd_gather2(&c, &d, field->heights + field->x.samples, 1, at);
    wd taint = wd_taint(wd_add(wd_add(a, b), wd_add(c, d)));
    wd along_x = wd_sub(b, a), twist = wd_tainted(wd_sub(wd_sub(d, c), along_x), taint);
    wrange range = {wd_min(wd_min(a, b), wd_min(c, d)), wd_max(wd_max(a, b), wd_max(c, d))};
    return (wpatch){column, row, a, along_x, wd_sub(c, a), twist, range};
}

/* The first s from 0 to `length` where (a s + b) s + c, with c > 0, is 0. If it only comes within
 * `slack` of that, the place where it does. Otherwise infinity. */
DV_INLINE wd first_root(wd a, wd b, wd c, wd length, wd slack)
{
    wd twice_a = wd_add(a, a), fall = wd_negate(b);
    wm falls = wd_less(b, wd_zero()), turns = wm_and(falls, wd_less(fall, wd_mul(twice_a, length)));
    wd lowest = wd_select(turns, wd_div(fall, twice_a), length);
    wm touches = wd_less_equal(wd_mul_add(wd_mul_add(a, lowest, b), lowest, c), slack);

    /* Of the formula's two forms, the one in which nothing cancels. */
    wd twice_c = wd_add(c, c), square = wd_sub(wd_mul(b, b), wd_mul(twice_a, twice_c));
    wd sum = wd_add(wd_sqrt(wd_max(square, wd_zero())), wd_abs(b));
    wd root = wd_div(wd_select(falls, twice_c, sum), wd_select(falls, sum, wd_abs(twice_a)));
    return wd_select(touches, wd_min(root, lowest), wd_splat(INFINITY));
}

/* The distance of the first touch from `enter` to `leave`, or infinity. Over one cell, a ray's
 * height above the surface is a quadratic in the distance. */
DV_SIMD_INLINE wd touch_in_cell(const wray *ray, const wpatch *cell, wd enter, wd leave)
{
    wd u = wd_mul_add(enter, ray->x.step, wd_sub(ray->x.start, cell->column));
    wd v = wd_mul_add(enter, ray->y.step, wd_sub(ray->y.start, cell->row));
    wd rise_x = wd_mul_add(cell->twist, v, cell->along_x);
    wd rise_y = wd_mul_add(cell->twist, u, cell->along_y);
    wd ground = wd_mul_add(rise_y, v, wd_mul_add(cell->along_x, u, cell->corner));
    wd a = wd_negate(wd_mul(wd_mul(cell->twist, ray->x.step), ray->y.step));
    wd b = wd_sub(ray->climb, wd_mul_add(rise_x, ray->x.step, wd_mul(rise_y, ray->y.step)));
    wd c = wd_sub(wd_mul_add(enter, ray->climb, ray->z), ground);

    wd slack = wd_add(ray->blur_z, wd_scale(wd_abs(cell->corner), DV_RAY_ROUNDING));
    slack = wd_mul_add(wd_sub(cell->range.high, cell->range.low), ray->blur_sideways, slack);
    wd length = wd_sub(leave, enter);
    wd way = first_root(wd_flip(a, c), wd_flip(b, c), wd_abs(c), length, slack);

    /* A lifted ray was never in the air if it heads down before it has cleared the ground, and
     * meets either that or its tangent plane. */
    wm is_low = wm_and(wd_less(wd_zero(), c), wd_less_equal(c, wd_add(ray->lift, ray->lift)));
    wm sinks = wm_or(wd_is_finite(way), wd_less(wd_mul_add(b, length, c), wd_zero()));
    wm never_rose = wm_and(is_low, wm_and(wd_less(b, wd_zero()), sinks));
    return wd_add(enter, wd_drop(wm_or(wd_less_equal(wd_abs(c), slack), never_rose), way));
}
