/* Where water goes on a heightfield, in four stages: fill, route, order, accumulate.
 *
 * Every array has an element for each sample, of which there are at most DV_FLOW_MOST_SAMPLES.
 * Water leaves the map from the border and from the eight samples around a hole. `space` is
 * dv_flow_space bytes, aligned for doubles, and carries nothing from one stage to the next.
 * Once the run has failed, a stage does nothing. */
#pragma once

#include "kernels/flow.h"
#include "runtime/parallel.h"

#define DV_FLOW_MOST_SAMPLES 0x7FFFFFFF

DV_INLINE size_t dv_flow_samples(const dv_heightfield *field)
{
    return field->x.samples * field->y.samples;
}

DV_INLINE double dv_flow_space(size_t samples) { return 14.0 * (double)samples + 64; }

/* The lowest surface, nowhere below the ground, from which all water can leave without climbing.
 * Holes keep their values. `filled` may be the ground's own heights. */
void dv_flow_fill(dv_run *run, double *filled, const dv_heightfield *ground, void *space);

/* Each sample's way down a filled surface: to a neighbour, DV_FLOW_OFF or DV_FLOW_HOLE. It is the
 * steepest. On a flat it leads one step nearer to an outlet, over the lowest ground that does. */
void dv_flow_route(dv_run *run, uint8_t *ways, const double *filled, const dv_heightfield *ground,
                   void *space);

/* All samples, holes too, each after its receiver. Neighbours in the order are mostly near in
 * memory, and seldom depend on each other. Of `space` it needs only a byte a sample. */
void dv_flow_order(dv_run *run, uint32_t *order, const uint8_t *ways, const dv_heightfield *ground,
                   void *space);

/* Adds to each sample's amount those of all the samples upstream of it. */
void dv_flow_accumulate(dv_run *run, double *amounts, const uint32_t *order, const uint8_t *ways,
                        const dv_heightfield *ground);

/* The step with which filling and routing both begin: the ways down the ground as it is, with its
 * pits and flats. */
void dv_flow_descend(dv_run *run, uint8_t *ways, const dv_heightfield *ground);
