/* Triangles, and a tree of boxes over those that have an area.
 *
 * Faces are tested in doubles. The boxes only say which faces are worth that, so they are floats,
 * measured from the mesh's middle in units of its size, and every search widens them by more than
 * their rounding. Of equally good faces the lowest wins, so the tree's shape changes no answer. */
#pragma once

#include "simd/geometry.h"

enum {
    DV_MESH_FAN = 8,
    DV_MESH_LEAF = 4,
    DV_MESH_DEEPEST = 32,
};

#define DV_IS_LEAF 0x80000000u
#define DV_NO_FACE UINT32_MAX

/* An unused child has a box from infinity to minus infinity. */
typedef struct {
    float box[2][3][DV_MESH_FAN]; /* low and high, by axis */
    uint32_t child[DV_MESH_FAN];  /* a node's number, or a leaf's with DV_IS_LEAF */
} dv_mesh_node;

/* A short leaf repeats its last face. */
typedef struct {
    uint32_t corner[3][DV_MESH_LEAF], face[DV_MESH_LEAF];
} dv_mesh_leaf;

/* Node 0 is the root. A blank node follows the last, since wide loads may run on into it. */
typedef struct {
    const dv_vec3 *vertices;
    dv_mesh_node *nodes;
    dv_mesh_leaf *leaves;
    size_t node_count, leaf_count;
    double middle[3], size; /* no vertex is further from the middle along any axis */
} dv_mesh_tree;

/* Twice as long as the face's area. */
DV_INLINE dv_vec3 dv_face_cross(dv_vec3 a, dv_vec3 b, dv_vec3 c)
{
    return dv_vec3_cross(dv_vec3_sub(b, a), dv_vec3_sub(c, a));
}

/* What mesh_faces looks its corners up in. */
typedef struct {
    const double *xyz;
    size_t count;
} dv_vertex_table;
