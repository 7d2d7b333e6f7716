/* From a polygon's corners to what the kernel reads: its edges, filed by bands of Y. */
#pragma once

#include "kernels/scatter.h"
#include "runtime/parallel.h"

enum { DV_MOST_FILINGS = 5 }; /* of an edge, on average */

/* Lists the edges between `count` xy pairs in the polygon's `edges`, which has room for as many.
 * Sets its box, and bands that suit that many `points`. Returns how many edges those will hold. */
size_t dv_plan_polygon(dv_run *run, dv_polygon *polygon, const double *corners, size_t count,
                       size_t points);

/* Fills its `starts`, which has room for last_band + 3, and its `filed`. Returns the most edges
 * that a band holds. */
size_t dv_file_edges(dv_run *run, dv_polygon *polygon);
