/* A water surface: a grid of heights inside a border of zeros. */
#pragma once

#include "simd/platform.h"

/* How much of each height goes into a cell's next one. */
typedef struct {
    double own, beside, above, earlier;
} dv_wave;

/* Each buffer has rows + 2 lines of columns + 2 heights. */
typedef struct {
    double *earlier, *now, *next;
    size_t columns, rows;
} dv_ripple_grid;

/* In cells: x and y are from the grid's middle, and the dent is an ellipse. */
typedef struct {
    double x, y, half_width, half_height, depth;
} dv_splash;

enum { DV_SPLASH_WIDTH = sizeof(dv_splash) / sizeof(double) };

typedef void dv_tick_kernel(const dv_ripple_grid *grid, const dv_wave *wave, size_t begin,
                            size_t end);
typedef void dv_splash_kernel(const dv_ripple_grid *grid, const dv_splash *splash);
