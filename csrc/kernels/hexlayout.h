/* Where a hex grid lies in the world. */
#pragma once

#include "simd/geometry.h"

/* A row of doubles. NaN throughout stands for a layout that makes no sense. */
typedef struct {
    dv_vec3 origin;
    dv_vec3 q_step, r_step; /* from a cell's centre to the next */
    dv_vec3 u_dual, v_dual; /* dotted with the way from the origin, they give 2q + r and q + 2r */
    dv_vec3 corners[2];     /* the ways from a centre to the first two */
} dv_hex_layout;

enum { DV_HEX_LAYOUT_WIDTH = sizeof(dv_hex_layout) / sizeof(double) };
