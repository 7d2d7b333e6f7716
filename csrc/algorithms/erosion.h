/* Erosion of a heightfield by streams and talus. */
#pragma once

#include "kernels/heightfield.h"
#include "runtime/parallel.h"

typedef struct {
    double strength;        /* at 0 no water runs, and the heights keep their sum */
    double talus;           /* rise over run */
    const double *hardness; /* from 0 to 1 for each sample, or NULL */
    uint64_t seed;
} dv_erosion;

/* Each has an element for each sample. */
typedef struct {
    double *heights, *flow, *sediment;
} dv_eroded;

#define DV_MOST_RELIEF 1e300

/* The most working space that dv_erode takes, in bytes. */
double dv_erosion_space(const dv_heightfield *ground);

/* With a ring of samples around it, the ground must be within DV_FLOW_MOST_SAMPLES.
 * DV_NO_RESULT if its heights are more than DV_MOST_RELIEF apart. */
void dv_erode(dv_run *run, const dv_eroded *out, const dv_heightfield *ground,
              const dv_erosion *erosion);
