/* Builds the k-d tree that kernels/scatter.h describes. */
#pragma once

#include "kernels/scatter.h"
#include "runtime/parallel.h"

/* For `count` points, the room that a tree needs. */
DV_INLINE size_t dv_tree_pairs(size_t count) { return count + DV_LEAF; }
DV_INLINE size_t dv_tree_boxes(size_t count) { return 4 * (count / DV_LEAF) + 2; }

/* Of those among `count` xy pairs that are finite. */
void dv_build_point_tree(dv_run *run, dv_point_tree *tree, const double *pairs, size_t count);
