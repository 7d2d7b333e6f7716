/* From a user's description of fractal noise to the kernel's parameters. */
#pragma once

#include "kernels/fractal.h"

typedef struct {
    uint64_t seed;
    dv_fractal_kind kind;
    int axes, octaves;
    double scale, lacunarity, gain, warp;
    bool ridged;
} dv_fractal_recipe;

void dv_plan_fractal(dv_fractal *plan, const dv_fractal_recipe *recipe);
