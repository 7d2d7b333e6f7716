/* Road beds in a heightfield: which samples each road reaches, and their feet on it. */
#pragma once

#include "kernels/beds.h"
#include "kernels/heightfield.h"
#include "kernels/spline.h"
#include "runtime/parallel.h"

/* In both tables of distances, segment i runs from i to i + 1. Unlike centimetres from the start,
 * that stays as it is when a far stretch is moved. */
typedef struct {
    dv_spline_tree tree;     /* planar, for xy pairs */
    dv_spline_frames frames; /* read for banking only */
    double half_width;
} dv_bed;

typedef struct {
    dv_heightfield ground;
    const dv_bed *beds;
    size_t count;
    double shoulder;
    bool bank;
} dv_bed_network;

/* The tilts, as xy pairs, at DV_BED_SAMPLES places along a bed. */
void dv_bed_tilts(double *out, const double *alongs, const dv_bed *bed);

/* Cuts the roads into pieces, and returns how many may reach the ground; it stops once they exceed
 * `most`. Without `out` it only counts. A piece depends on its own segment alone, and not on the
 * ground's extent. */
size_t dv_cut_beds(dv_run *run, dv_bed_piece *out, const dv_bed_network *network, size_t most);

/* Writes the heights with the beds in them. Sorts the pieces. */
void dv_flatten(dv_run *run, double *out, const dv_bed_network *network, dv_bed_piece *pieces,
                size_t count);
