/* One road from a place to a network, under limits on its grade, its bends and its earthworks.
 *
 * A road is a quadratic B-spline: each corner of its control polygon is rounded by a parabola, a
 * span, from the middle of one chord to the middle of the next. The first and last control points
 * are doubled. Only the plan is searched for. Each span limits the heights of its three control
 * points, so that all heights within those limits keep the rules along the whole curve, and a plan
 * is possible if such heights exist. They are chosen last. */
#pragma once

#include "kernels/heightfield.h"
#include "runtime/parallel.h"
#include "simd/geometry.h"

typedef struct {
    double x, y;
} dv_xy;

/* Where a road may end: a point of an earlier one, or the first place. A row of doubles. */
typedef struct {
    dv_xy at;
    double height;
    dv_xy way;     /* the unit direction of the road there, on the map; zero if there is none */
    double grade;  /* along `way` */
    double is_end; /* 1 if the road lies only ahead, and 0 if behind too */
} dv_junction;

typedef struct {
    dv_heightfield ground;
    dv_heightfield avoid, cost; /* 0 beyond their borders, and everywhere if without heights */
    double max_grade, max_cut, min_radius, separation;
    const dv_junction *junctions; /* the first is the nearest to the place */
    size_t junction_count;
    dv_xy place;
    size_t size_limit; /* bytes of any one array; going over it is DV_NO_RESULT */
} dv_road_job;

/* A point of a Hermite spline, as a row of doubles. */
typedef struct {
    dv_vec3 at, arrive, leave;
} dv_road_knot;

/* The knots from the junction to the place, to be freed. NULL if no road was found, and then
 * `is_barred` says whether what is forbidden cuts the place off. */
dv_road_knot *dv_road(dv_run *run, size_t *count, bool *is_barred, const dv_road_job *job);
