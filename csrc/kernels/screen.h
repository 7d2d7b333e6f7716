/* Cameras, as the screen kernels read them. */
#ifndef DV_KERNELS_SCREEN_H
#define DV_KERNELS_SCREEN_H

#include "simd/vec3.h"

/* What all cameras of a batch share. */
typedef struct {
    double width, height; /* pixels */
    double near_plane;
    double aspect; /* at which the angle is horizontal; 0 for the viewport's own */
    bool orthographic;
} dv_lens;

/* One camera, ready to project. All doubles, because Camera keeps these as rows of an array. */
typedef struct {
    dv_vec3 location, forward, right, down; /* the axes are unit vectors */
    double focal;                           /* in pixels; pixels a centimetre if orthographic */
    double half_width, half_height, near_plane;
    double orthographic; /* 0 or 1 */
} dv_eye;

enum { DV_EYE_WIDTH = sizeof(dv_eye) / sizeof(double) };

typedef struct {
    double edge; /* share of the half viewport, 0 to 1 */
    bool clamp_visible;
} dv_indicator_style;

#endif
