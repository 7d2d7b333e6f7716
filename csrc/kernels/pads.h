/* Level ground under footprints, cut into a tile of a heightfield. */
#pragma once

#include "kernels/footprints.h"
#include "kernels/heightfield.h"

enum { DV_PAD_SIDE = 32 };

typedef struct {
    dv_heightfield ground;
    const dv_footprint *footprints;
    const double *levels; /* the world Z of each */
    double apron;         /* how far around a footprint the ground is level too */
    double shoulder;      /* and how much further it eases into what was there */
} dv_pads;

/* Changes, in a copy of the heights, up to DV_PAD_SIDE by DV_PAD_SIDE samples from that row and
 * column on. `near` must have all pads that reach them. Others change no bit, but their order does.
 */
typedef void dv_pads_kernel(double *heights, const dv_pads *pads, size_t row, size_t column,
                            const uint32_t *near, size_t count);
