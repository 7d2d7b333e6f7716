/* One vector, rotation or curve, as parameters hold them. Any layer may include this. */
#pragma once

#include "simd/platform.h"

typedef struct {
    double x, y, z;
} dv_vec3;

typedef struct {
    double x, y, z, w;
} dv_quat;

/* Where a rotation takes X (forward), Y (right) and Z (up). */
typedef struct {
    dv_vec3 x, y, z;
} dv_axes;

/* ((a t + b) t + c) t + d, as a row of doubles. */
typedef struct {
    dv_vec3 a, b, c, d;
} dv_cubic;

enum { DV_CUBIC_WIDTH = sizeof(dv_cubic) / sizeof(double) };

DV_INLINE dv_vec3 dv_vec3_scale(dv_vec3 a, double k)
{
    return (dv_vec3){a.x * k, a.y * k, a.z * k};
}

DV_INLINE dv_vec3 dv_vec3_add(dv_vec3 a, dv_vec3 b)
{
    return (dv_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

DV_INLINE dv_vec3 dv_vec3_sub(dv_vec3 a, dv_vec3 b)
{
    return (dv_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

/* from + step * k */
DV_INLINE dv_vec3 dv_vec3_advance(dv_vec3 from, dv_vec3 step, double k)
{
    return (dv_vec3){from.x + step.x * k, from.y + step.y * k, from.z + step.z * k};
}

DV_INLINE double dv_vec3_dot(dv_vec3 a, dv_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
DV_INLINE dv_vec3 dv_vec3_cross(dv_vec3 a, dv_vec3 b)
{
    return (dv_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
DV_INLINE dv_vec3 dv_vec3_abs(dv_vec3 a) { return (dv_vec3){fabs(a.x), fabs(a.y), fabs(a.z)}; }
DV_INLINE bool dv_vec3_is_finite(dv_vec3 a)
{
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}
