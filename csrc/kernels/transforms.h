/* Parameters of the transform kernels. */
#pragma once

#include "simd/geometry.h"

/* X points at the target, or `away` from it, and Z leans to the unit vector `up`. The `offset` is a
 * further turn in those axes. */
typedef struct {
    dv_vec3 up;
    dv_quat offset;
    bool away;
} dv_facing;
