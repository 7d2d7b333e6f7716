/* The water that a map shows: its lakes, and its rivers with their ways across flats.
 * Arrays, `space` and failed runs are as in flow.h. */
#pragma once

#include "algorithms/flow.h"
#include "simd/geometry.h"

/* A patch is a set of marked samples that are joined by sides or corners. The marks must be
 * such that the filled surface is level over each, as it is over a lake or a flat. */
enum { DV_UNMARKED, DV_MARKED, DV_GATHERED };

typedef struct {
    uint8_t *marks; /* for each sample; none on the border is marked */
    uint32_t *members;
    size_t count; /* of the members */
    double level; /* of the filled surface */
    double depth; /* the most by which that lies above the ground */

    const double *filled;
    const dv_heightfield *ground;
    dv_flow_steps steps;
} dv_patch;

/* Has no members, and its marks are yet to be written. It takes this many bytes a sample. */
enum { DV_PATCH_BYTES = 5 };
dv_patch dv_patch_in(void *space, const double *filled, const dv_heightfield *ground);

/* Moves on to the next patch, in the order of their first samples, and marks it as gathered.
 * False if there is none. */
bool dv_next_patch(dv_run *run, dv_patch *patch);

/* As dv_flow_route, but at some more cost, water winds across a flat and seeks its deeper parts. */
void dv_drainage_route(dv_run *run, uint8_t *ways, const double *filled,
                       const dv_heightfield *ground, void *space);

/* The area on the map that drains through each sample, with its own cell; 0 for a hole. */
void dv_drainage_areas(dv_run *run, double *areas, const uint32_t *order, const uint8_t *ways,
                       const dv_heightfield *ground);

/* The filled surface over each lake that is at least so deep and so large, and NaN elsewhere. */
void dv_drainage_lakes(dv_run *run, double *water, const double *filled,
                       const dv_heightfield *ground, double min_depth, double min_area,
                       void *space);

/* Rivers run through the samples that drain at least `min_area`. They are cut into reaches, each
 * from a source or a junction to the next junction or an outlet, with a knot for every sample. */
typedef struct {
    dv_heightfield filled;
    const uint8_t *ways;
    const double *areas;
    double min_area;
    size_t reach_count, knot_count;
} dv_rivers;

typedef struct {
    dv_vec3 *points, *tangents; /* for each knot: of Hermite curves in the world that never climb */
    int64_t *ends;              /* for each reach: the index after its last knot */
    double *areas;              /* and what it drains before it ends */
} dv_reaches;

/* Fills in the counts. DV_NO_RESULT unless every river stays on the map and gains area. */
void dv_rivers_count(dv_run *run, dv_rivers *rivers);

DV_INLINE double dv_rivers_space(const dv_rivers *rivers)
{
    return 21.0 * (double)rivers->knot_count;
}

/* Of rivers that have been counted. */
void dv_rivers_trace(dv_run *run, dv_reaches reaches, const dv_rivers *rivers, void *space);
