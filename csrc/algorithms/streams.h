/* One step of the work that water does on a land. */
#pragma once

#include "algorithms/land.h"

/* Finds where the water goes, and fills in `water`, `outflow`, `order` and `area`. */
void dv_find_streams(dv_run *run, dv_stage *stage);

/* Lets those streams cut their beds, and lay down what they carry where they slow. */
void dv_run_streams(dv_run *run, dv_stage *stage);
