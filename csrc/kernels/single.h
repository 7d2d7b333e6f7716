/* The functions of simd/ for one value, with which other layers work out parameters. Each gives the
 * bits of its wide namesake. */
#pragma once

#include "simd/geometry.h"

double dv_atan2(double y, double x);
double dv_tan(double degrees); /* the quotient of wd_sincos */
dv_vec3 dv_vec3_unit(dv_vec3 a);
dv_quat dv_quat_unit(dv_quat q);
dv_quat dv_quat_from_rotator(dv_vec3 rotator);
dv_quat dv_quat_product(dv_quat a, dv_quat b);
dv_axes dv_quat_axes(dv_quat q);
