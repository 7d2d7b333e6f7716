/* Heights on a regular grid, and the bilinear surface between them. */
#pragma once

#include "kernels/fractal.h"

/* Sample i of at least two lies at origin + i spacing. */
typedef struct {
    double origin, spacing;
    size_t samples;
} dv_grid_axis;

DV_INLINE double dv_axis_length(dv_grid_axis axis)
{
    return axis.spacing * (double)(axis.samples - 1);
}
DV_INLINE double dv_axis_end(dv_grid_axis axis) { return axis.origin + dv_axis_length(axis); }

typedef struct {
    const double *heights; /* y.samples rows of x.samples, above `base` */
    dv_grid_axis x, y;
    double base;
    bool clamp;    /* a point outside is taken to the border; otherwise it gives NaN */
    size_t width;  /* of the points: 2 or 3 */
    double amount; /* draping: the height above the ground; aligning: the share of the slope */
} dv_heightfield;

/* Heights that are `amplitude` times the 2D noise at each sample's place. */
typedef struct {
    dv_grid_axis x, y;
    dv_fractal noise;
    double amplitude;
} dv_fractal_field;

/* Heights that lie on the surface of `source`, which must clamp and take pairs. */
typedef struct {
    dv_grid_axis x, y;
    dv_heightfield source;
} dv_resampled_field;
