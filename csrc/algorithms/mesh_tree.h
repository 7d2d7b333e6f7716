/* Building the tree of kernels/mesh.h. */
#pragma once

#include "kernels/mesh.h"
#include "runtime/parallel.h"

/* Its indices are in range, and it has fewer than 2^31 faces and vertices. */
typedef struct {
    const dv_vec3 *vertices;
    const int64_t (*faces)[3];
    size_t face_count;
} dv_mesh;

/* In bytes. Most of it is never touched. */
double dv_mesh_tree_space(size_t face_count);

/* The tree lives in `space`, and refers to the vertices. */
dv_mesh_tree dv_build_mesh_tree(dv_run *run, void *space, const dv_mesh *mesh);

/* A copy that takes no more memory than it needs, in one block for the caller to free; or NULL. */
dv_mesh_tree *dv_copy_mesh_tree(const dv_mesh_tree *tree);
