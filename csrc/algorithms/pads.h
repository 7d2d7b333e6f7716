/* The pads of kernels/pads.h, over a whole heightfield. */
#pragma once

#include "algorithms/footprint_tree.h"
#include "kernels/pads.h"

/* Fills `heights`. The tree is that of the pads' footprints. Of two that are as near to a sample,
 * the lower row has it. */
void dv_level_pads(dv_run *run, double *heights, const dv_pads *pads,
                   const dv_footprint_tree *tree);
