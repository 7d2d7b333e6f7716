/* The land at one resolution, while it erodes.
 *
 * Heights go from 0 at the map's lowest ground to 1 at its highest, and lengths are in cells. Each
 * grid has a ring of ghost samples around the map, and zeros to spare before and after. So a kernel
 * is one loop over a stretch of samples, with no edges: what it writes to the ring means nothing,
 * and the caller sets the ring anew before it is read. */
#pragma once

#include "kernels/flow.h"

/* Water leaves a sample by two ways at most, and `share` of DV_WHOLE_SHARE goes by the second. */
typedef struct {
    uint8_t way, aside, share;
} dv_outflow;

enum { DV_WHOLE_SHARE = 255 };

/* What is done to the land at this resolution. */
typedef struct {
    double incision, aggradation, silting; /* in one step */
    double channel;                        /* the root of the most area that cuts any faster */
    double brook;                          /* the root of the least area that widens its valley */
    double talus;                          /* the drop across a cell beyond which rock crumbles */
    double wear;                           /* 0 to 1: how readily the original's detail is lost */
    double unrest;                         /* 0 to 1: how much noise is let in */
} dv_erosion_rates;

typedef struct dv_land {
    size_t columns, rows; /* with the ring */
    double dx, dy;        /* the sides of a cell, whose area is 1 */
    double across;        /* the side of a square as large as the map */
    dv_erosion_rates rates;
    const struct dv_land *coarser;

    double *original; /* as the user gave it */
    double *height, *sediment;
    double *softness; /* 0 where nothing may change, to 1 */
    double *rock;     /* noise from -1 to 1: weak to strong */

    /* Of the present step. Between steps all but `area` are free. */
    double *water;  /* the ground, or the lake above it */
    double *area;   /* that drains through each sample */
    double *load;   /* first the stream's power, then what it carries */
    double *graded; /* first the stream's least slope, then how high it may build */
    uint8_t *ways;
    dv_outflow *outflow;
} dv_land;

DV_INLINE size_t dv_land_samples(const dv_land *land) { return land->columns * land->rows; }

/* One of its grids, with the ring for a border. */
DV_INLINE dv_heightfield dv_land_grid(const dv_land *land, const double *heights)
{
    return (dv_heightfield){
        .heights = heights, .x = {0, land->dx, land->columns}, .y = {0, land->dy, land->rows}};
}

/* Sediment counts as deep from here on. */
#define DV_DEEP_SEDIMENT 0.004

/* Does samples begin .. end - 1, both multiples of the kernel table's `padding`. Each kernel says
 * what it takes for `out` and `in`. */
typedef void dv_land_kernel(double *out, const double *in, const dv_land *land, size_t begin,
                            size_t end);
