/* A polyline to sample by distance. */
#pragma once

#include "simd/platform.h"

/* Leg i runs from point i to the next, which after the last point is the first. It starts
 * running[i] along the path, and running[legs] is the path's length. There is at least one leg. */
typedef struct {
    const double *points, *running;
    size_t count, legs;
    bool closed;
} dv_path;

/* Fills in what path->running points to. */
typedef void dv_measure_kernel(double *running, const dv_path *path);
