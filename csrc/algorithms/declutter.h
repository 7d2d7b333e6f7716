/* Merges markers that overlap, frame by frame. */
#pragma once

#include "runtime/parallel.h"

/* Each array has `markers` entries a frame, and positions are xy pairs. */
typedef struct {
    int64_t *leaders, *counts;
    const double *positions;
    const double *order; /* the markers' indices, most important first */
    size_t frames, markers;
    bool order_is_shared; /* it has one frame's entries only */
    double spacing;
} dv_clutter;

/* In their order, markers join the first survivor that is nearer than `spacing`, or else survive.
 * One that is not finite has the leader -1. */
void dv_declutter(dv_run *run, dv_clutter *clutter);

enum { DV_DECLUTTER_COST = 40 }; /* of one marker */
