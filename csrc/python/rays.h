/* What the bindings of rays share, whatever they are cast at. */
#pragma once

#include "python/call.h"

/* Reads three inputs: the origins, the directions and the most distances. */
void dv_read_rays(dv_call *call);
