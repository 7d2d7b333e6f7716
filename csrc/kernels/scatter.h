/* What the scatter's draws and masks are told. */
#pragma once

#include "simd/platform.h"

/* Ids do not fit the doubles that rows are made of, so they come this way. */
typedef struct {
    const int64_t *ids;
    size_t count, width; /* `width` draws for each */
    uint64_t key;
} dv_id_draws;

typedef struct {
    double least_yaw, most_yaw, tilt;
} dv_variation;

typedef struct {
    double low[2], high[2];
} dv_box;

/* From (low_x, low_y) up to (low_x + run, high_y). */
typedef struct {
    double low_x, low_y, high_y, run;
} dv_edge;

/* A polygon's box is cut into equal bands of Y. A y in the box lies in the band
 * floor(min((y - box.low[1]) bands_per_cm, last_band)), where NaN counts as the greater. Band b has
 * every edge that reaches into it, in filed[starts[b]] to filed[starts[b + 1] - 1]. */
typedef struct {
    dv_box box; /* no point beyond it is inside */
    dv_edge *edges, *filed;
    size_t edge_count, *starts;
    double bands_per_cm, last_band;
    size_t band_cost; /* of visiting an average band, in edges */
    size_t width;     /* of the points */
} dv_polygon;

/* A k-d tree of xy pairs. Node 1 has them all. A node with more than DV_LEAF gives its first half
 * to node 2n and the rest to 2n + 1. The last pair is repeated to fill a leaf. The size of a leaf
 * changes no result, and is fixed so that one tree suits every kernel table. */
enum { DV_LEAF = 16 };

typedef struct {
    double *pairs;
    dv_box *boxes;       /* of each node */
    size_t count, width; /* `width` is that of the points asked about */
    double reach;        /* anything further counts as infinitely far */
} dv_point_tree;
