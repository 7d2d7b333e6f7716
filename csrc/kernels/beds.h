/* Road beds, cut into a tile of ground. Distances and directions are those of a map. */
#pragma once

#include "simd/geometry.h"

/* A short and all but straight part of a road: `curve`, for t from -1/2 to 1/2. */
typedef struct {
    dv_cubic curve;
    double along;      /* its middle, as the number of its segment plus the t there */
    double length;     /* what it counts for in a mean; positive */
    double per_square; /* 1 over the square of that */
    double bend;       /* the most that it strays from its tangent at the middle */
    double reach;      /* it shapes no ground that is further from its middle */
    double tilt[2];    /* of a banked bed: the rise for each centimetre of X and of Y */
    double half_width;
    size_t road;
} dv_bed_piece;

enum { DV_BED_SIDE = 8, DV_BED_SAMPLES = DV_BED_SIDE * DV_BED_SIDE };

/* A sample's foot is the closest place of the road that has the best claim to it. */
typedef struct {
    double x[DV_BED_SAMPLES], y[DV_BED_SAMPLES], height[DV_BED_SAMPLES];
    double distance[DV_BED_SAMPLES]; /* to the foot; infinite if none is in reach */
    double foot[3 * DV_BED_SAMPLES], tilt[2 * DV_BED_SAMPLES];
    double half_width[DV_BED_SAMPLES], road[DV_BED_SAMPLES];
} dv_bed_tile;

/* The pieces must include all that reach the tile. Others change no bit, but their order does. */
typedef struct {
    const dv_bed_piece *const *pieces;
    size_t count;
    double shoulder;
    double base;    /* the world Z of a height of 0 */
    double spacing; /* the lesser of the grid's */
} dv_beds_nearby;

/* A bit for each sample, set if that road may reach it. Reads only their X and Y. */
typedef uint64_t dv_bed_reach_kernel(const dv_bed_tile *tile, const dv_beds_nearby *nearby,
                                     size_t road);

/* Changes the tile's heights, but for holes. */
typedef void dv_bed_kernel(dv_bed_tile *tile, const dv_beds_nearby *nearby);
