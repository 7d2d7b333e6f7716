/* Numbers as decimal text, in exact integer arithmetic and whatever the locale.
 *
 * Each function writes at most DV_MAX_DIGITS characters and no terminator, and returns their end.
 * Those for doubles cover the sizes that a level has. For any other, and for what is not finite,
 * they return NULL, and the caller turns to a general and slower method. */
#pragma once

#include "simd/platform.h"

enum { DV_MAX_DIGITS = 40 };

char *dv_write_integer(char *out, int64_t value);

/* As "%.*f": the nearest text with that many places, and of two the even one. The sign stays even
 * if all digits are 0. Covers sizes below 2^63, with up to 19 places. */
char *dv_write_fixed(char *out, double value, int places);

/* The fewest digits that read back as `value`, and of those the nearest, with at least one on each
 * side of the point. Covers 0, and sizes from 1e-4 to below 2^52. */
char *dv_write_shortest(char *out, double value);
