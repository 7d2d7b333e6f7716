/* Rotations by Unreal's rules, one to a lane. */
#pragma once

#include "simd/trig.h"
#include "simd/vec3.h"

typedef struct {
    wd x, y, z, w;
} wquat;

typedef struct {
    wvec3 x, y, z;
} waxes;

DV_INLINE wquat wquat_splat(dv_quat q)
{
    return (wquat){wd_splat(q.x), wd_splat(q.y), wd_splat(q.z), wd_splat(q.w)};
}

DV_INLINE wquat wquat_identity(void) { return wquat_splat((dv_quat){0, 0, 0, 1}); }

DV_INLINE dv_quat wquat_first(wquat q)
{
    return (dv_quat){wd_first(q.x), wd_first(q.y), wd_first(q.z), wd_first(q.w)};
}

DV_INLINE waxes waxes_splat(dv_axes a)
{
    return (waxes){wvec3_splat(a.x), wvec3_splat(a.y), wvec3_splat(a.z)};
}

DV_INLINE dv_axes waxes_first(waxes a)
{
    return (dv_axes){wvec3_first(a.x), wvec3_first(a.y), wvec3_first(a.z)};
}

/* The vector with these coordinates along the axes. */
DV_INLINE wvec3 waxes_combine(const waxes *axes, wvec3 v)
{
    return wvec3_advance(wvec3_advance(wvec3_mul(axes->x, v.x), axes->y, v.y), axes->z, v.z);
}

/* A vector's coordinates along orthonormal axes. */
DV_INLINE wvec3 waxes_resolve(const waxes *axes, wvec3 v)
{
    return (wvec3){wvec3_dot(v, axes->x), wvec3_dot(v, axes->y), wvec3_dot(v, axes->z)};
}

DV_INLINE wquat wquat_load(const double *in)
{
    wquat q;
    wd_load4(&q.x, &q.y, &q.z, &q.w, in);
    return q;
}

DV_INLINE void wquat_store(double *out, wquat q) { wd_store4(out, q.x, q.y, q.z, q.w); }

DV_INLINE wquat wquat_gather(const double *table, dv_indices at)
{
    wquat q;
    wd_gather2(&q.x, &q.y, table, 4, at);
    wd_gather2(&q.z, &q.w, table + 2, 4, at);
    return q;
}

DV_INLINE wvec3 wquat_xyz(wquat q) { return (wvec3){q.x, q.y, q.z}; }

DV_INLINE wquat wquat_select(wm m, wquat yes, wquat no)
{
    return (wquat){wd_select(m, yes.x, no.x), wd_select(m, yes.y, no.y), wd_select(m, yes.z, no.z),
                   wd_select(m, yes.w, no.w)};
}

DV_INLINE wquat wquat_div(wquat q, wd k)
{
    return (wquat){wd_div(q.x, k), wd_div(q.y, k), wd_div(q.z, k), wd_div(q.w, k)};
}

DV_INLINE wquat wquat_mul(wquat q, wd k)
{
    return (wquat){wd_mul(q.x, k), wd_mul(q.y, k), wd_mul(q.z, k), wd_mul(q.w, k)};
}

/* a of_a + b of_b */
DV_INLINE wquat wquat_weigh(wquat a, wd of_a, wquat b, wd of_b)
{
    a = wquat_mul(a, of_a);
    return (wquat){wd_mul_add(b.x, of_b, a.x), wd_mul_add(b.y, of_b, a.y),
                   wd_mul_add(b.z, of_b, a.z), wd_mul_add(b.w, of_b, a.w)};
}

DV_INLINE wd wquat_dot(wquat a, wquat b)
{
    return wd_add(wd_add(wd_mul(a.x, b.x), wd_mul(a.y, b.y)),
                  wd_add(wd_mul(a.z, b.z), wd_mul(a.w, b.w)));
}

DV_INLINE wd wquat_length(wquat q) { return wd_sqrt(wquat_dot(q, q)); }

/* For lengths whose square is safely in range. */
DV_INLINE wquat wquat_normalized(wquat q)
{
    return wquat_mul(q, wd_div(wd_splat(1), wquat_length(q)));
}

/* How far the squared length is from 1. Up to the slack, which is 1e-12 in the length itself, a
 * quaternion counts as a unit one. */
#define DV_UNIT_SLACK 2e-12

DV_INLINE wd wquat_excess(wquat q) { return wd_abs(wd_sub(wquat_dot(q, q), wd_splat(1))); }

DV_SIMD_INLINE wquat wquat_rescaled(wquat q)
{
    q = wquat_div(q, wd_max(wd_max(wd_abs(q.x), wd_abs(q.y)), wd_max(wd_abs(q.z), wd_abs(q.w))));
    return wquat_div(q, wquat_length(q));
}

/* A unit quaternion stays as it is, so that storing and reloading changes no bit.
 * A zero or non-finite one gives NaN throughout. */
DV_INLINE wquat wquat_unit(wquat q)
{
    wm close = wd_less_equal(wquat_excess(q), wd_splat(DV_UNIT_SLACK));
    return wm_all(close) ? q : wquat_select(close, q, wquat_rescaled(q));
}

/* The inverse of a unit quaternion. */
DV_INLINE wquat wquat_conjugate(wquat q)
{
    return (wquat){wd_sub(wd_zero(), q.x), wd_sub(wd_zero(), q.y), wd_sub(wd_zero(), q.z), q.w};
}

/* Hamilton's product: b acts first. */
DV_SIMD_INLINE wquat wquat_product(wquat a, wquat b)
{
    wvec3 u = wquat_xyz(a), v = wquat_xyz(b);
    wvec3 xyz = wvec3_add(wvec3_advance(wvec3_mul(v, a.w), u, b.w), wvec3_cross(u, v));
    return (wquat){xyz.x, xyz.y, xyz.z, wd_sub(wd_mul(a.w, b.w), wvec3_dot(u, v))};
}

DV_SIMD_INLINE wvec3 wquat_rotate(wquat q, wvec3 v)
{
    wvec3 t = wvec3_scale(wvec3_cross(wquat_xyz(q), v), 2);
    return wvec3_add(wvec3_advance(v, t, q.w), wvec3_cross(wquat_xyz(q), t));
}

/* Half of what is left of an angle after its whole turns. Dropping them decides the sign of a
 * quaternion, so it has to be done as the engine does it. */
DV_INLINE wd wd_half_angle(wd degrees) { return wd_scale(wd_drop_turns(degrees, 360), 0.5); }

/* From (pitch, yaw, roll): roll about -X, then pitch about -Y, then yaw about +Z. */
DV_SIMD_INLINE wquat wquat_from_rotator(wvec3 rotator)
{
    wd sp, cp, sy, cy, sr, cr;
    wd_sincos(&sp, &cp, wd_half_angle(rotator.x));
    wd_sincos(&sy, &cy, wd_half_angle(rotator.y));
    wd_sincos(&sr, &cr, wd_half_angle(rotator.z));
    wd cr_sp = wd_mul(cr, sp), sr_cp = wd_mul(sr, cp), cr_cp = wd_mul(cr, cp);
    wd sr_sp = wd_mul(sr, sp);
    return (wquat){wd_sub(wd_mul(cr_sp, sy), wd_mul(sr_cp, cy)),
                   wd_sub(wd_zero(), wd_add(wd_mul(cr_sp, cy), wd_mul(sr_cp, sy))),
                   wd_sub(wd_mul(cr_cp, sy), wd_mul(sr_sp, cy)),
                   wd_add(wd_mul(cr_cp, cy), wd_mul(sr_sp, sy))};
}

/* The axes, each as long as the squared length of q. */
DV_INLINE waxes wquat_stretched_axes(wd *square, wquat q)
{
    wd xx = wd_mul(q.x, q.x), yy = wd_mul(q.y, q.y), zz = wd_mul(q.z, q.z), ww = wd_mul(q.w, q.w);
    wd x2 = wd_add(q.x, q.x), y2 = wd_add(q.y, q.y), z2 = wd_add(q.z, q.z);
    wd xy = wd_mul(x2, q.y), yz = wd_mul(y2, q.z), zx = wd_mul(z2, q.x);
    wd wx = wd_mul(x2, q.w), wy = wd_mul(y2, q.w), wz = wd_mul(z2, q.w);
    *square = wd_add(wd_add(ww, xx), wd_add(yy, zz));
    wvec3 x = {wd_sub(wd_add(ww, xx), wd_add(yy, zz)), wd_add(xy, wz), wd_sub(zx, wy)};
    wvec3 y = {wd_sub(xy, wz), wd_sub(wd_add(ww, yy), wd_add(xx, zz)), wd_add(yz, wx)};
    wvec3 z = {wd_add(zx, wy), wd_sub(yz, wx), wd_sub(wd_add(ww, zz), wd_add(xx, yy))};
    return (waxes){x, y, z};
}

/* Dividing by the squared length, rather than taking it as 1, makes a quarter turn exact. */
DV_SIMD_INLINE waxes wquat_axes(wquat q)
{
    wd square;
    waxes axes = wquat_stretched_axes(&square, q);
    return (waxes){wvec3_div(axes.x, square), wvec3_div(axes.y, square), wvec3_div(axes.z, square)};
}

/* From orthonormal axes, but not yet of unit length. Each candidate is the answer times one of its
 * own components; we take w's when the trace is positive, and otherwise that of the largest
 * diagonal entry. */
DV_SIMD_INLINE wquat wquat_from_axes(waxes a)
{
    wd one = wd_splat(1), trace = wd_add(wd_add(a.x.x, a.y.y), a.z.z), rest = wd_sub(one, trace);
    wd wx = wd_sub(a.y.z, a.z.y), wy = wd_sub(a.z.x, a.x.z), wz = wd_sub(a.x.y, a.y.x);
    wd xy = wd_add(a.x.y, a.y.x), yz = wd_add(a.y.z, a.z.y), zx = wd_add(a.z.x, a.x.z);
    wquat by_x = {wd_add(rest, wd_add(a.x.x, a.x.x)), xy, zx, wx};
    wquat by_y = {xy, wd_add(rest, wd_add(a.y.y, a.y.y)), yz, wy};
    wquat by_z = {zx, yz, wd_add(rest, wd_add(a.z.z, a.z.z)), wz};
    wquat by_w = {wx, wy, wz, wd_add(one, trace)};
    wquat q = wquat_select(wd_less(a.x.x, a.y.y), by_y, by_x);
    q = wquat_select(wd_less(wd_max(a.x.x, a.y.y), a.z.z), by_z, q);
    return wquat_select(wd_less(wd_zero(), trace), by_w, q);
}
