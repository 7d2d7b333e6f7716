/* Rotations, by Unreal's rules: one (dv_quat, dv_axes) and four at a time (wquat, waxes). */
#ifndef DV_SIMD_QUAT_H
#define DV_SIMD_QUAT_H

#include "simd/trig.h"
#include "simd/vec3.h"

typedef struct {
    double x, y, z, w;
} dv_quat;

typedef struct {
    wd x, y, z, w;
} wquat;

/* Where a rotation takes X (forward), Y (right) and Z (up). */
typedef struct {
    dv_vec3 x, y, z;
} dv_axes;

typedef struct {
    wvec3 x, y, z;
} waxes;

DV_INLINE wquat wquat_splat(dv_quat q)
{
    return (wquat){wd_splat(q.x), wd_splat(q.y), wd_splat(q.z), wd_splat(q.w)};
}

DV_INLINE wquat wquat_load(const double *in)
{
    return (wquat){wd_load_column(in, 4), wd_load_column(in + 1, 4), wd_load_column(in + 2, 4),
                   wd_load_column(in + 3, 4)};
}

DV_INLINE void wquat_store(double *out, wquat q)
{
    wd_store_column(out, 4, q.x);
    wd_store_column(out + 1, 4, q.y);
    wd_store_column(out + 2, 4, q.z);
    wd_store_column(out + 3, 4, q.w);
}

DV_INLINE wquat wquat_select(wm m, wquat yes, wquat no)
{
    return (wquat){wd_select(m, yes.x, no.x), wd_select(m, yes.y, no.y), wd_select(m, yes.z, no.z),
                   wd_select(m, yes.w, no.w)};
}

DV_INLINE wquat wquat_div(wquat q, wd k)
{
    return (wquat){wd_div(q.x, k), wd_div(q.y, k), wd_div(q.z, k), wd_div(q.w, k)};
}

DV_INLINE wd wquat_length(wquat q)
{
    return wd_sqrt(wd_add(wd_add(wd_mul(q.x, q.x), wd_mul(q.y, q.y)),
                          wd_add(wd_mul(q.z, q.z), wd_mul(q.w, q.w))));
}

/* Within 1e-12 of unit length q stays as it is, so that storing and reloading changes no bit.
 * A zero or non-finite quaternion gives NaN throughout. */
DV_INLINE wquat wquat_unit(wquat q)
{
    wm close = wd_less_equal(wd_abs(wd_sub(wquat_length(q), wd_splat(1))), wd_splat(1e-12));
    if (wm_all(close))
        return q;
    wd largest = wd_max(wd_max(wd_abs(q.x), wd_abs(q.y)), wd_max(wd_abs(q.z), wd_abs(q.w)));
    wquat scaled = wquat_div(q, largest);
    return wquat_select(close, q, wquat_div(scaled, wquat_length(scaled)));
}

/* Half of what is left of an angle after its whole turns. Dropping them decides the sign of a
 * quaternion, so it has to be done as the engine does it. */
DV_INLINE wd wd_half_angle(wd degrees) { return wd_scale(wd_drop_turns(degrees, 360), 0.5); }

/* From (pitch, yaw, roll): roll about -X, then pitch about -Y, then yaw about +Z. */
DV_INLINE wquat wquat_from_rotator(wvec3 rotator)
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

/* Dividing by the squared length, rather than taking it as 1, makes a quarter turn exact. */
DV_INLINE waxes wquat_axes(wquat q)
{
    wd xx = wd_mul(q.x, q.x), yy = wd_mul(q.y, q.y), zz = wd_mul(q.z, q.z), ww = wd_mul(q.w, q.w);
    wd x2 = wd_add(q.x, q.x), y2 = wd_add(q.y, q.y), z2 = wd_add(q.z, q.z);
    wd xy = wd_mul(x2, q.y), yz = wd_mul(y2, q.z), zx = wd_mul(z2, q.x);
    wd wx = wd_mul(x2, q.w), wy = wd_mul(y2, q.w), wz = wd_mul(z2, q.w);
    wd square = wd_add(wd_add(ww, xx), wd_add(yy, zz));
    wvec3 x = {wd_sub(wd_add(ww, xx), wd_add(yy, zz)), wd_add(xy, wz), wd_sub(zx, wy)};
    wvec3 y = {wd_sub(xy, wz), wd_sub(wd_add(ww, yy), wd_add(xx, zz)), wd_add(yz, wx)};
    wvec3 z = {wd_add(zx, wy), wd_sub(yz, wx), wd_sub(wd_add(ww, zz), wd_add(xx, yy))};
    return (waxes){wvec3_div(x, square), wvec3_div(y, square), wvec3_div(z, square)};
}

/* From orthonormal axes. Each candidate is the answer times one of its own components; we take w's
 * when the trace is positive, and otherwise that of the largest diagonal entry. */
DV_INLINE wquat wquat_from_axes(waxes a)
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
    q = wquat_select(wd_less(wd_zero(), trace), by_w, q);
    return wquat_div(q, wquat_length(q));
}

#endif
