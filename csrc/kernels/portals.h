/* Portals, as the kernels read them. */
#pragma once

#include "simd/geometry.h"

/* A row of doubles. What lies at some coordinates along `axes` from `entry` goes to the same
 * coordinates along `exit_axes` from `exit`; those hold the half turn, or the reflection. */
typedef struct {
    dv_axes axes;
    dv_vec3 entry;
    dv_axes exit_axes;
    dv_vec3 exit;
    double half_width, half_height;
} dv_portal;

enum { DV_PORTAL_WIDTH = sizeof(dv_portal) / sizeof(double) };

typedef struct {
    const dv_portal *portals;
    size_t count;
} dv_portal_list;

/* Within this of its plane a point counts as on a portal, and so as in front of it. Rounding then
 * cannot put a body behind one that it has only just reached, or only just left. */
DV_INLINE double dv_portal_slack(const dv_portal *portal)
{
    dv_vec3 far = dv_vec3_abs(portal->entry);
    return (1000 + far.x + far.y + far.z) * 0x1p-40;
}

/* A portal's plane in float32: its normal, and how far along that it lies. */
typedef struct {
    float x, y, z, offset;
} dv_coarse_plane;

typedef struct {
    dv_portal_list list;
    const dv_coarse_plane *planes;
    float extent; /* no less than any portal's distance from the origin, or 2^40 times its slack */
} dv_portal_sweep;

/* `planes` has room for one a portal. */
DV_INLINE dv_portal_sweep dv_plan_sweep(dv_coarse_plane *planes, dv_portal_list list)
{
    double extent = 0;
    for (size_t p = 0; p < list.count; p++) {
        dv_vec3 normal = list.portals[p].axes.x;
        double offset = fmax(fmin(dv_vec3_dot(normal, list.portals[p].entry), FLT_MAX), -FLT_MAX);
        planes[p] =
            (dv_coarse_plane){(float)normal.x, (float)normal.y, (float)normal.z, (float)offset};
        extent = fmax(extent, dv_portal_slack(&list.portals[p]) * 0x1p40);
    }
    return (dv_portal_sweep){list, planes, (float)fmin(extent, FLT_MAX)};
}

/* A rectangle has four corners, and each of up to five planes that clip it can add one. */
enum { DV_MAX_CORNERS = 9 };
