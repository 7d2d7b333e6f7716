/* Parameters of fractal noise. algorithms/fractal.c works them out. */
#pragma once

#include "simd/platform.h"

enum { DV_MAX_OCTAVES = 32 };

/* Coordinates beyond this count as this. */
#define DV_FRACTAL_REACH 1e100

typedef enum { DV_PERLIN, DV_SIMPLEX, DV_CELLULAR } dv_fractal_kind;

/* A position lies at matrix * position + shift in the layer's lattice, whose cells are unit cubes.
 */
typedef struct {
    double matrix[3][3], shift[3];
    double near_reach; /* positions this near the origin are within 2^18 cells of it */
    uint32_t keys[3];  /* added to those of the cells along each axis */
    float weight;
} dv_fractal_layer;

typedef struct {
    dv_fractal_kind kind;
    int axes, octave_count;
    bool ridged;
    dv_fractal_layer octaves[DV_MAX_OCTAVES];

    double warp;                /* how far a push of 1 moves a position */
    dv_fractal_layer pushes[3]; /* simplex noise, for each axis */

    /* With x = start + the weighted octaves, the result is x / sqrt(1 + bend x^2). */
    float start, bend_below, bend_above;
} dv_fractal;
