/* What the searches of a mesh's tree share. Each takes one query at a time: its lanes are the eight
 * children of a node, or the four faces of a leaf, and any further lanes go unused. */
#pragma once

#include "kernels/batch.h"
#include "kernels/mesh.h"
#include "simd/vec3.h"

/* In units of the mesh's size: well over what floats lose in a box and in a test against it. */
#define MESH_BOX_SLACK 0x1p-18

/* A query with a coordinate beyond this counts as not finite. */
#define MESH_FARTHEST 1e100

typedef struct {
    uint32_t child;
    float key; /* no face under it is better than this */
} mesh_branch;

/* The branches that a search has passed by, the best of each node on top. */
typedef struct {
    mesh_branch branches[DV_MESH_DEEPEST * DV_MESH_FAN];
    size_t count;
} mesh_stack;

/* Returns the best of the children in `bits`, of which there is at least one, and stacks the rest.
 */
DV_INLINE uint32_t enter_best(mesh_stack *stack, const dv_mesh_node *node, wf keys, unsigned bits)
{
    unsigned first = dv_lowest_bit(bits);
    if (!(bits &= bits - 1))
        return node->child[first];
    float key[WF_LANES];
    wf_store(key, keys);
    unsigned second = dv_lowest_bit(bits);
    unsigned swap = (first ^ second) & (0u - (key[second] < key[first]));
    first ^= swap, second ^= swap;
    mesh_branch *sorted = stack->branches + stack->count;
    sorted[0] = (mesh_branch){node->child[second], key[second]};
    if (!(bits &= bits - 1)) {
        stack->count++;
        return node->child[first];
    }
    sorted[1] = (mesh_branch){node->child[first], key[first]};
    size_t count = 2;
    for (; bits; bits &= bits - 1) {
        unsigned next = dv_lowest_bit(bits);
        size_t hole = count++;
        for (; hole > 0 && sorted[hole - 1].key < key[next]; hole--)
            sorted[hole] = sorted[hole - 1];
        sorted[hole] = (mesh_branch){node->child[next], key[next]};
    }
    stack->count += count - 1;
    return sorted[count - 1].child;
}

/* Goes back to the last branch that may still be within `limit`. False if there is none. */
DV_INLINE bool go_back(uint32_t *child, mesh_stack *stack, float limit)
{
    while (stack->count > 0) {
        mesh_branch last = stack->branches[--stack->count];
        *child = last.child;
        if (last.key <= limit)
            return true;
    }
    return false;
}

/* A bit for each child whose key is at most its limit. */
DV_INLINE unsigned children_within(wf keys, wf limits)
{
    return wb_bits(wf_not_less(limits, keys)) % (1u << DV_MESH_FAN);
}

DV_INLINE unsigned faces_in(wm lanes) { return wm_bits(lanes) % (1u << DV_MESH_LEAF); }

DV_INLINE dv_indices corners_in(const dv_mesh_leaf *leaf, int corner)
{
    dv_indices at;
    for (size_t k = 0; k < WD_LANES; k++)
        at.row[k] = leaf->corner[corner][k % DV_MESH_LEAF];
    return at;
}

/* A face that a search has found. */
typedef struct {
    uint32_t index;
    const dv_vec3 *a, *b, *c;
} mesh_face;

DV_INLINE mesh_face face_in(const dv_mesh_tree *tree, const dv_mesh_leaf *leaf, size_t lane)
{
    return (mesh_face){leaf->face[lane], tree->vertices + leaf->corner[0][lane],
                       tree->vertices + leaf->corner[1][lane],
                       tree->vertices + leaf->corner[2][lane]};
}

/* With the bits that mesh_faces gives. */
DV_INLINE dv_vec3 normal_of(const mesh_face *face)
{
    dv_vec3 cross = dv_face_cross(*face->a, *face->b, *face->c);
    double length = sqrt(dv_vec3_dot(cross, cross));
    return (dv_vec3){cross.x / length + 0, cross.y / length + 0, cross.z / length + 0};
}

DV_INLINE bool is_within_reach(const double *point)
{
    return fabs(point[0]) + fabs(point[1]) + fabs(point[2]) < MESH_FARTHEST;
}

/* The outputs of a row: its distance, location, normal and face. */
DV_INLINE void put_found(void *const *out, size_t row, double distance, dv_vec3 location,
                         const mesh_face *face)
{
    ((double *)out[0])[row] = distance;
    ((dv_vec3 *)out[1])[row] = location;
    ((dv_vec3 *)out[2])[row] = normal_of(face);
    ((int64_t *)out[3])[row] = face->index;
}

DV_INLINE void put_nothing(void *const *out, size_t row, double distance)
{
    ((double *)out[0])[row] = distance;
    ((dv_vec3 *)out[1])[row] = ((dv_vec3 *)out[2])[row] = (dv_vec3){NAN, NAN, NAN};
    ((int64_t *)out[3])[row] = -1;
}
