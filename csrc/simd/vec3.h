/* Vectors, one to a lane. */
#pragma once

#include "simd/gather.h"
#include "simd/geometry.h"

typedef struct {
    wd x, y, z;
} wvec3;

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

/* Rows of three, or rows of two with a z of 0. */
DV_INLINE wvec3 wvec3_load_either(const double *in, size_t width)
{
    if (width == 3)
        return wvec3_load(in);
    wvec3 a = {.z = wd_zero()};
    wd_load2(&a.x, &a.y, in);
    return a;
}

DV_INLINE wvec3 wvec3_gather(const double *table, size_t width, dv_indices at)
{
    wvec3 a = {.z = wd_gather(table + 2, width, at)};
    wd_gather2(&a.x, &a.y, table, width, at);
    return a;
}

/* Three columns of rows that are `width` doubles long. */
DV_INLINE wvec3 wvec3_load_columns(const double *in, size_t width)
{
    return wvec3_gather(in, width, dv_indices_from(0, 1));
}

DV_INLINE void wvec3_store_columns(double *out, size_t width, wvec3 a)
{
    wd_store_column(out, width, a.x);
    wd_store_column(out + 1, width, a.y);
    wd_store_column(out + 2, width, a.z);
}

DV_INLINE wvec3 wvec3_add(wvec3 a, wvec3 b)
{
    return (wvec3){wd_add(a.x, b.x), wd_add(a.y, b.y), wd_add(a.z, b.z)};
}

DV_INLINE wvec3 wvec3_sub(wvec3 a, wvec3 b)
{
    return (wvec3){wd_sub(a.x, b.x), wd_sub(a.y, b.y), wd_sub(a.z, b.z)};
}

/* Component by component. */
DV_INLINE wvec3 wvec3_times(wvec3 a, wvec3 b)
{
    return (wvec3){wd_mul(a.x, b.x), wd_mul(a.y, b.y), wd_mul(a.z, b.z)};
}

DV_INLINE wvec3 wvec3_mul(wvec3 a, wd k) { return wvec3_times(a, (wvec3){k, k, k}); }
DV_INLINE wvec3 wvec3_scale(wvec3 a, double k) { return wvec3_mul(a, wd_splat(k)); }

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

DV_INLINE wvec3 wvec3_mix(wvec3 a, wvec3 b, wd t)
{
    return (wvec3){wd_mix(a.x, b.x, t), wd_mix(a.y, b.y, t), wd_mix(a.z, b.z, t)};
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

DV_INLINE wd wvec3_taint(wvec3 a)
{
    return wd_mul_add(wd_mul(wd_scale(a.x, 0), a.y), a.z, wd_zero());
}

/* a where all of it is finite and `taint` is 0, and otherwise NaN throughout. */
DV_INLINE wvec3 wvec3_tainted(wvec3 a, wd taint)
{
    taint = wd_add(taint, wvec3_taint(a));
    return wvec3_add(a, (wvec3){taint, taint, taint});
}

DV_INLINE wd wvec3_largest(wvec3 a)
{
    return wd_max(wd_max(wd_abs(a.x), wd_abs(a.y)), wd_abs(a.z));
}

/* Dividing by the largest component first makes 1e200 and 1e-200 work.
 * A zero or non-finite vector gives NaN throughout. */
DV_SIMD_INLINE wvec3 wvec3_unit(wvec3 a)
{
    a = wvec3_div(a, wvec3_largest(a));
    return wvec3_div(a, wd_sqrt(wvec3_dot(a, a)));
}

/* Right for 1e200 and 1e-200 too: where squares leave the range, it scales by a power of two. */
DV_SIMD_INLINE wd wvec3_length(wvec3 a)
{
    wd square = wvec3_dot(a, a);
    wm huge = wd_less(wd_splat(0x1p900), square), tiny = wd_less(square, wd_splat(0x1p-900));
    if (!wm_any(wm_or(huge, tiny)))
        return wd_sqrt(square);
    wd scale = wd_select(huge, wd_splat(0x1p-600), wd_select(tiny, wd_splat(0x1p600), wd_splat(1)));
    a = wvec3_mul(a, scale);
    return wd_div(wd_sqrt(wvec3_dot(a, a)), scale);
}
