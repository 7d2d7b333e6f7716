/* Building the tree of kernels/footprints.h, and taking footprints out of it. */
#pragma once

#include "algorithms/sort.h"
#include "kernels/footprints.h"

/* In bytes, for a tree of up to that many. */
double dv_footprint_tree_space(size_t count);

/* Of fewer than 2^32 footprints. The tree lives in `space`, but leaves the first 16 bytes
 * a footprint free again. After a failure it is empty. */
dv_footprint_tree dv_build_footprint_tree(dv_run *run, void *space, const dv_footprint *footprints,
                                          size_t count);

DV_INLINE bool dv_is_present(const dv_footprint_tree *tree, size_t slot)
{
    return tree->present[0][slot / DV_FAN] >> slot % DV_FAN & 1;
}

/* A leaf or a node that this empties goes too, so that no search enters it again. */
DV_INLINE void dv_remove_footprint(dv_footprint_tree *tree, size_t slot)
{
    for (int level = 0; level <= tree->top; level++, slot /= DV_FAN) {
        if ((tree->present[level][slot / DV_FAN] &= (uint16_t)~(1u << slot % DV_FAN)))
            return;
    }
}
