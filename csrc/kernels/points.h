/* Parameters of the point generators. */
#pragma once

#include "simd/geometry.h"

/* Point (i, j, k) is first + k steps.z + j steps.y + i steps.x, and i runs fastest. */
typedef struct {
    dv_vec3 first;
    dv_axes steps;
    size_t columns, rows;
} dv_grid;

/* Point i lies (i + skip) / parts of the way from start to end. */
typedef struct {
    dv_vec3 start, end;
    double skip, parts;
} dv_segment;

/* Point i of `count` lies at start + i step degrees from axes.x towards axes.y.
 * Each axis is as long as the radius. The disc and the sphere step by the golden angle instead. */
typedef struct {
    dv_vec3 center;
    dv_axes axes;
    double count, start, step;
} dv_round;

/* Rotation i is cos(h) level + sin(h) turned, where h is half of start + i step degrees. That is a
 * yaw between two fixed rotations, if `level` has none between them and `turned` half a turn. */
typedef struct {
    dv_quat level, turned;
    double start, step;
} dv_yaws;
