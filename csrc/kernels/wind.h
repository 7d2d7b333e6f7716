/* Emitters, in the axes of the ceiling that they blow on. */
#pragma once

#include "simd/geometry.h"

/* A row of doubles: an emitter during one step, in which it went from `start` to `end`. */
typedef struct {
    dv_vec3 start, end;
    double radius, falloff, strength;
} dv_gust;

enum { DV_GUST_WIDTH = sizeof(dv_gust) / sizeof(double) };

/* Tile (column, row) has its centre at ((column + 1/2) width, (row + 1/2) depth, 0). */
typedef struct {
    size_t columns, rows;
    double width, depth;
} dv_tiling;

/* For each gust, the block of tiles that it may reach: in `row_spans` its first row and the one
 * after its last, and the same in `column_spans`. Both have room for the kernel table's
 * `padding`. */
typedef struct {
    const dv_gust *gusts;
    size_t count;
    bool blends; /* a gust outweighs smaller ones only as far as it is felt */
    dv_tiling tiling;
    const double *row_spans, *column_spans;
} dv_wind;

typedef void dv_reach_kernel(double *row_spans, double *column_spans, const dv_wind *wind);
