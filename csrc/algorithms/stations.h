/* Even distances along a spline, by the plugin's rules. */
#pragma once

#include "simd/platform.h"

/* The distances from `start` to `end`, which is not the lesser. */
typedef struct {
    double start, end;
    bool is_loop;   /* the two are one place, which is sampled once */
    bool with_ends; /* if not, `end` is no sample; nor is `start`, where a count is given */
} dv_spline_range;

/* `count` distances: first, first + step and so on, and at the end exactly `last`. The count is a
 * whole number, but may be more than any integer type holds. */
typedef struct {
    double count, first, step, last;
} dv_progression;

dv_progression dv_stations_by_count(dv_spline_range range, double count);

/* `spacing` is positive. If `is_even`, it shrinks until it divides the range. */
dv_progression dv_stations_by_spacing(dv_spline_range range, double spacing, bool is_even);
