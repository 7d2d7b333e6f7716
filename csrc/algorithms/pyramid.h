/* Builds the pyramid of a heightfield. */
#pragma once

#include "kernels/rays.h"
#include "runtime/parallel.h"

/* All but its ranges and its rise. */
dv_pyramid dv_plan_pyramid(dv_heightfield field);

/* Fills the ranges of a planned pyramid, and returns its rise. */
double dv_build_pyramid(dv_run *run, dv_height_range *ranges, const dv_pyramid *pyramid);
