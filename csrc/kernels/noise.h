/* Parameters of the noise kernels. */
#pragma once

#include "simd/geometry.h"

/* A point moves by `step` times the noise near (point + shift) / scale. */
typedef struct {
    dv_vec3 shift, step;
    double scale;
} dv_noise_offset;
