/* Cameras, as the screen kernels read them. */
#pragma once

#include "simd/geometry.h"

/* What all cameras of a batch share. */
typedef struct {
    double width, height; /* pixels */
    double near_plane;
    double aspect; /* at which the angle is horizontal; 0 for the viewport's own */
    bool orthographic;
} dv_lens;

/* One camera, ready to project. All doubles, because Camera keeps these as rows of an array. */
typedef struct {
    dv_vec3 location, forward, right, down; /* the axes are unit vectors */
    double focal;                           /* in pixels; pixels a centimetre if orthographic */
    double half_width, half_height, near_plane;
    double orthographic; /* 0 or 1 */
} dv_eye;

enum { DV_EYE_WIDTH = sizeof(dv_eye) / sizeof(double) };

/* What the rows are: locations, unit directions, or those as bearings on a map. */
typedef enum { DV_MARK_POINTS, DV_MARK_DIRECTIONS, DV_MARK_BEARINGS } dv_marked;

enum { DV_LEFT, DV_TOP, DV_RIGHT, DV_BOTTOM, DV_SIDES };

typedef struct {
    double edges[DV_SIDES]; /* shares of the half viewport, up to 1; all positive or all 0 */
    bool clamp_visible;
    dv_marked marked;
} dv_indicator_style;

DV_INLINE double dv_least_edge(const dv_indicator_style *style)
{
    const double *edges = style->edges;
    return dv_min(dv_min(edges[DV_LEFT], edges[DV_RIGHT]), dv_min(edges[DV_TOP], edges[DV_BOTTOM]));
}
