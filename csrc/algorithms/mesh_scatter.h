/* Points on a mesh that keep a distance from each other, by throwing darts.
 *
 * In each round, a face throws a dart for each radius squared of its area. They are hashed from the
 * places of its corners, so no other face has a say in them, not even by changing its number. The
 * darts land in the order of their hashes, each unless one that has landed is too near. */
#pragma once

#include "algorithms/mesh_tree.h"

typedef struct {
    dv_vec3 location;
    uint64_t hash;
    uint32_t face;
    uint32_t next; /* in its bucket */
} dv_surface_point;

typedef struct {
    dv_mesh mesh;
    const dv_vec3 *normals;
    const double *areas;
    double radius; /* no vertex is more than 1e12 of these from the origin */
    uint64_t key;

    dv_surface_point *points; /* for the caller to free */
    size_t count;
} dv_mesh_scatter;

/* About the most that working space takes, for each radius squared of area. */
enum { DV_SURFACE_BYTES = 200 };

/* Sets `points`, face by face, and `count`. `darts` is the whole area in radii squared, and under
 * 2^28. */
void dv_scatter_on_mesh(dv_run *run, dv_mesh_scatter *job, double darts);
