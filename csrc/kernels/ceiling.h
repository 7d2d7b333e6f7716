/* How tiles answer the wind. */
#pragma once

#include "simd/geometry.h"

/* How much of the way to its target a value covers in this step, going out and coming back. */
typedef struct {
    double rise, settle;
} dv_tile_rates;

typedef struct {
    double amount, turns; /* a share of the open amount; the phase that all tiles have in common */
    double flutter;       /* the open amount by which a tile with a lift of 1 rocks */
    double slow_turns;    /* the common phase of its rocking along Y */
} dv_tile_jitter;

typedef struct {
    double mesh_size, max_lift; /* centimetres */
    double max_angle;           /* degrees */
    dv_quat ceiling;            /* whose axes the open amounts are along */
} dv_tile_hinge;
