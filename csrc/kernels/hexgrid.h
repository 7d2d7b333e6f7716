/* Hex cells are axial (q, r) pairs of int32. Kernels read them as doubles, which is exact. */
#pragma once

#include "simd/platform.h"

typedef struct {
    int64_t q, r;
} dv_cell;

/* To the six neighbours, in the order in which they are listed. */
static const dv_cell DV_HEX_STEPS[6] = {{1, 0}, {1, -1}, {0, -1}, {-1, 0}, {-1, 1}, {0, 1}};

/* Of a shape to generate. A rectangle has `size` columns, and a hexagon or a ring that radius.
 * A line takes `size` steps from `start` to `end`; the others are centred on `start`. */
typedef struct {
    dv_cell start, end;
    int64_t size;
    bool flat_top;
    bool backwards; /* a line's cells are listed from `end` to `start` */
} dv_hex_shape;
