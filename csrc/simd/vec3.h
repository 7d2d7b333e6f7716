/* Vectors: one (dv_vec3), for parameters, and four at a time (wvec3), for rows. */
#ifndef DV_SIMD_VEC3_H
#define DV_SIMD_VEC3_H

#include "simd/wide.h"

typedef struct {
    double x, y, z;
} dv_vec3;

typedef struct {
    wd x, y, z;
} wvec3;

DV_INLINE dv_vec3 dv_vec3_scale(dv_vec3 a, double k)
{
    return (dv_vec3){a.x * k, a.y * k, a.z * k};
}

/* from + step * k */
DV_INLINE dv_vec3 dv_vec3_advance(dv_vec3 from, dv_vec3 step, double k)
{
    return (dv_vec3){from.x + step.x * k, from.y + step.y * k, from.z + step.z * k};
}

DV_INLINE dv_vec3 dv_vec3_abs(dv_vec3 a) { return (dv_vec3){fabs(a.x), fabs(a.y), fabs(a.z)}; }
DV_INLINE bool dv_vec3_is_finite(dv_vec3 a)
{
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

DV_INLINE wvec3 wvec3_splat(dv_vec3 a)
{
    return (wvec3){wd_splat(a.x), wd_splat(a.y), wd_splat(a.z)};
}
DV_INLINE dv_vec3 wvec3_first(wvec3 a)
{
    return (dv_vec3){wd_first(a.x), wd_first(a.y), wd_first(a.z)};
}

DV_INLINE wvec3 wvec3_load(const double *in)
{
    wvec3 a;
    wd_load3(&a.x, &a.y, &a.z, in);
    return a;
}

DV_INLINE void wvec3_store(double *out, wvec3 a) { wd_store3(out, a.x, a.y, a.z); }

DV_INLINE wvec3 wvec3_sub(wvec3 a, wvec3 b)
{
    return (wvec3){wd_sub(a.x, b.x), wd_sub(a.y, b.y), wd_sub(a.z, b.z)};
}

DV_INLINE wvec3 wvec3_div(wvec3 a, wd k)
{
    return (wvec3){wd_div(a.x, k), wd_div(a.y, k), wd_div(a.z, k)};
}

/* from + step * k */
DV_INLINE wvec3 wvec3_advance(wvec3 from, wvec3 step, wd k)
{
    return (wvec3){wd_mul_add(step.x, k, from.x), wd_mul_add(step.y, k, from.y),
                   wd_mul_add(step.z, k, from.z)};
}

DV_INLINE wvec3 wvec3_select(wm m, wvec3 yes, wvec3 no)
{
    return (wvec3){wd_select(m, yes.x, no.x), wd_select(m, yes.y, no.y), wd_select(m, yes.z, no.z)};
}

DV_INLINE wd wvec3_dot(wvec3 a, wvec3 b)
{
    return wd_mul_add(a.z, b.z, wd_mul_add(a.y, b.y, wd_mul(a.x, b.x)));
}

DV_INLINE wvec3 wvec3_cross(wvec3 a, wvec3 b)
{
    return (wvec3){wd_sub(wd_mul(a.y, b.z), wd_mul(a.z, b.y)),
                   wd_sub(wd_mul(a.z, b.x), wd_mul(a.x, b.z)),
                   wd_sub(wd_mul(a.x, b.y), wd_mul(a.y, b.x))};
}

/* Dividing by the largest component first makes 1e200 and 1e-200 work.
 * A zero or non-finite vector gives NaN throughout. */
DV_INLINE wvec3 wvec3_unit(wvec3 a)
{
    a = wvec3_div(a, wd_max(wd_max(wd_abs(a.x), wd_abs(a.y)), wd_abs(a.z)));
    return wvec3_div(a, wd_sqrt(wvec3_dot(a, a)));
}

#endif
