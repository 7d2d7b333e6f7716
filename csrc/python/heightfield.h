/* What the bindings of terrain share. */
#pragma once

#include "python/call.h"

#include "kernels/heightfield.h"

/* Reads three arguments: the heights, the origin and the spacing. After a failure it has no
 * samples.
 */
dv_heightfield dv_read_heightfield(dv_call *call);

/* A new array with an element for each of its samples, as dv_new_array makes it. */
PyArrayObject *dv_new_grid(dv_call *call, const dv_heightfield *field, int type);
