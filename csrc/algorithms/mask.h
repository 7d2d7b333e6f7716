/* What is made of a whole mask. Each result has a double for every sample. */
#pragma once

#include "kernels/mask.h"
#include "runtime/parallel.h"

/* A Gaussian blur of finite values, which are mirrored half a spacing beyond the border. `sigma` is
 * in the units of the spacing. */
void dv_blur(dv_run *run, double *out, const dv_heightfield *grid, double sigma);

/* The most bytes that a thread of dv_blur works in, and that its weights take. */
double dv_blur_space(const dv_heightfield *grid);

/* The exact distance from each sample to the nearest of 0.5 or more; infinity if there is none. */
void dv_distance_transform(dv_run *run, double *out, const dv_heightfield *grid);
