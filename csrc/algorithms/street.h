/* Rows of buildings beside streets. Lengths are those of a map.
 *
 * A row is packed tightly from its start, so any change shifts all that follows. To keep that
 * local, a long street is packed in stretches. It is cut at its points, by falling hash, wherever
 * that leaves no stretch too short. A building keeps its distance from its neighbour and from every
 * street. It may still overlap one of another row, which is for the caller to prune. */
#pragma once

#include "algorithms/footprint_tree.h"
#include "simd/geometry.h"

/* Rows of doubles, all three. */
typedef struct {
    double segments, is_closed;
} dv_street;

typedef struct {
    double half_depth, half_width;
    double odds; /* its weight and that of all before it, as a share of the whole */
    double salt; /* of its name */
} dv_building_kind;

typedef struct {
    dv_vec3 location, ahead; /* `ahead` is a level unit vector, towards the street */
    double kind;
} dv_building;

/* All but straight. */
typedef struct {
    dv_vec3 from, to;
    dv_vec3 first_way, last_way; /* level unit tangents, or zero */
    double length;
    double along;  /* from the start of its stretch */
    uint64_t hash; /* of the stretch's shape, up to the end of its segment */
} dv_street_piece;

typedef struct {
    const dv_street *streets;
    const dv_cubic *segments; /* of all streets, end to end */
    const dv_building_kind *kinds;
    size_t street_count, segment_count, kind_count;
    double setback, gap;
    bool has_left, has_right;
    uint64_t key;

    size_t *starts;  /* for each segment and for the end: the number of pieces before it */
    double *lengths; /* of each segment */
    dv_street_piece *pieces;
    dv_footprint *strips;   /* for each piece, a box that holds its part of the curve */
    dv_footprint_tree tree; /* of those */

    dv_building *buildings;
    int64_t *ids;
    size_t count;
} dv_streets;

/* Fills `starts`, and returns the number of pieces. */
size_t dv_count_street_pieces(dv_streets *job);

/* Fills `lengths`, `pieces` and `strips`, and returns the most buildings that there can be. */
double dv_cut_streets(dv_run *run, dv_streets *job);

/* Given the `tree`, fills `buildings` and `ids`, and sets their `count`. */
void dv_line_streets(dv_run *run, dv_streets *job);
