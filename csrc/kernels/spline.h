/* The engine's spline, as tables. Segment i runs from point i to the next as a cubic in t from 0 to
 * 1. A last row is for the very end, and has its location and tangent at t = 0. */
#pragma once

#include "simd/geometry.h"

/* A point's type is that of the segment which it starts. */
typedef enum { DV_POINT_CURVE, DV_POINT_LINEAR, DV_POINT_CONSTANT, DV_POINT_CUSTOM } dv_point_type;

/* What the cubics are made from: `count` rows of each. Tangents are read for custom points. */
typedef struct {
    const double *points, *types, *arrive, *leave;
    size_t count;
    bool closed;
} dv_knots;

/* Entry i of `distances` is how far along the spline t = (i % steps) / steps of segment i / steps
 * lies. They never fall. After the end's entry, segments * steps, comes an infinite one. */
typedef struct {
    const dv_cubic *cubics;
    const double *distances;
    size_t segments, steps;
} dv_spline;

/* For measuring a spline that has no `distances` yet, as stretched by `scale`. */
typedef struct {
    dv_spline spline;
    const double *types;
    dv_vec3 scale;
} dv_spline_measure;

/* Where to sample: at the distances in the kernel's input, or without one at first + i step, with
 * row `last_row` at exactly `last`. */
typedef struct {
    dv_spline spline;
    double first, step, last, last_row;
} dv_stations;

/* The rotation at a station is before * look(tangent, up) * after. `turns` has a quaternion for
 * each row of cubics and one more, and `controls` their squad controls. They turn Z to the up
 * vector; without `controls`, the first of them does so everywhere. */
typedef struct {
    dv_stations stations;
    const double *turns, *controls;
    dv_quat before, after;
} dv_spline_frames;

/* A tree of bounding boxes, for the closest point. A node holds the boxes of its four children, as
 * six sides of four numbers: the low x, y and z, then the high. The children of node n are nodes
 * 4n + 1 to 4n + 4. Node `first_segment` + i is segment i, and its boxes are those of its quarters.
 *
 * The arity is fixed: it decides how a segment is split, and so how a result rounds. */
enum { DV_SPLINE_ARITY = 4, DV_NODE_WIDTH = 6 * DV_SPLINE_ARITY };

DV_INLINE size_t dv_first_segment_node(size_t segments)
{
    size_t first = 0;
    for (size_t level = 1; level < segments; level *= DV_SPLINE_ARITY)
        first += level;
    return first;
}

typedef struct {
    dv_spline spline;
    const double *nodes;
    size_t first_segment, width; /* of the points */
    double reach;                /* places at least this far are not looked for */
    bool planar;                 /* Z plays no part */
} dv_spline_tree;

typedef void dv_tree_kernel(double *nodes, const dv_spline *spline);
