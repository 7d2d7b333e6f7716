/* Compiled once, with the portable back end. */
#include "kernels/single.h"
#include "simd/quat.h"

double dv_atan2(double y, double x) { return wd_first(wd_atan2(wd_splat(y), wd_splat(x))); }
dv_vec3 dv_vec3_unit(dv_vec3 a) { return wvec3_first(wvec3_unit(wvec3_splat(a))); }
dv_quat dv_quat_unit(dv_quat q) { return wquat_first(wquat_unit(wquat_splat(q))); }
dv_axes dv_quat_axes(dv_quat q) { return waxes_first(wquat_axes(wquat_splat(q))); }

double dv_tan(double degrees)
{
    wd sine, cosine;
    wd_sincos(&sine, &cosine, wd_splat(degrees));
    return wd_first(wd_div(sine, cosine));
}

dv_quat dv_quat_from_rotator(dv_vec3 rotator)
{
    return wquat_first(wquat_from_rotator(wvec3_splat(rotator)));
}

dv_quat dv_quat_product(dv_quat a, dv_quat b)
{
    return wquat_first(wquat_product(wquat_splat(a), wquat_splat(b)));
}
