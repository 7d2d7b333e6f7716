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
    size_t film;          /* so many frames follow each other, and then another film starts */
    double spacing, hysteresis;
    size_t hold;
} dv_clutter;

/* In their order, markers join the first survivor that is nearer than `spacing`, or else survive.
 * One that is not finite has the leader -1. For one that was merged in the frame before, that
 * distance is greater by `hysteresis`. One that appears or merges stays so for `hold` frames. */
void dv_declutter(dv_run *run, dv_clutter *clutter);

enum { DV_DECLUTTER_COST = 40 }; /* of one marker */
