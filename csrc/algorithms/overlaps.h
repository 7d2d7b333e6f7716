/* Which footprints overlap. */
#pragma once

#include "algorithms/footprint_tree.h"

typedef struct {
    dv_footprint_tree tree;
    size_t rows;
    size_t *starts;      /* rows + 1 of them: the number of pairs whose first row is lower */
    int64_t (*pairs)[2]; /* sorted */
} dv_overlaps;

/* Fills `starts`, and returns the number of pairs. If there are more than `most`, it gives up soon,
 * and returns some number that is too. */
double dv_count_overlaps(dv_run *run, dv_overlaps *job, double most);

void dv_list_overlaps(dv_run *run, dv_overlaps *job);

/* For each of the `count` footprints, whether it overlaps any of the tree's. */
void dv_find_blocked(dv_run *run, bool *is_blocked, const dv_footprint *footprints, size_t count,
                     const dv_footprint_tree *tree);
