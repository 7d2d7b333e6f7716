/* Numbers on a grid that is stretched over a rectangle. */
#pragma once

#include "kernels/heightfield.h"

/* The grid's last samples may be a rounding away from the far corner, which is what counts. */
typedef struct {
    dv_heightfield grid; /* which always clamps */
    double far_x, far_y;
    bool clamp;
    double outside; /* what a point beyond the rectangle gives, unless it is clamped */
} dv_mask_lookup;

/* Lines of a grid are filtered this many at a time, side by side: a bundle holds sample i of line k
 * at i DV_BUNDLE + k. The number changes no result. */
enum { DV_BUNDLE = 16 };

/* One output of a filter: the weighted sum of `count` inputs from `first` on. */
typedef struct {
    size_t first, count;
    const double *weights;
} dv_taps;

typedef struct {
    size_t inputs, outputs; /* along a line */
    dv_taps *taps;          /* of each output */
} dv_filter;

enum { DV_BELL = 32 }; /* weights that are worked out at a time */

typedef void dv_bell_kernel(double out[DV_BELL], double first, double sigma);
typedef void dv_filter_kernel(double *out, const double *in, const dv_filter *filter);
typedef void dv_gap_kernel(double *gaps, const double *values, size_t rows, size_t stride,
                           size_t columns);
typedef void dv_root_kernel(double *squares, size_t count, double factor);
