/* Which footprints stay, if none may overlap. */
#pragma once

#include "algorithms/footprint_tree.h"

typedef struct {
    dv_footprint_tree tree;
    size_t rows;
    uint32_t *spare; /* three times as many */
    const dv_footprint *obstacles;
    size_t obstacle_count;

    /* Without ids, rows give way to the obstacles alone. Without ranks, all have the same. */
    const int64_t *ids, *ranks;
    uint64_t key;
} dv_pruning;

/* A row stays unless it overlaps an obstacle, or a stronger row that stays: one with a higher rank,
 * or else a lower hash of its id. Sets a flag for each row, and uses up the tree. No pair is
 * listed, so a crowd takes no longer than rows that stand apart. */
void dv_prune(dv_run *run, uint8_t *stays, dv_pruning *job);
