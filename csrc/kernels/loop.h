/* What the loop of a row kernel is written with. */
#pragma once

#include "kernels/batch.h"
#include "simd/wide.h"

/* A loop runs fastest when its steps, which each wait on long chains of arithmetic, work on
 * different rows: step two DV_LAG rows behind step one, and so on. The processor then overlaps
 * them. This says whether, at `i`, the step that is `steps` behind has a row to work on. */
enum { DV_LAG = 4 * WD_LANES };

DV_INLINE bool dv_is_due(size_t i, size_t steps, size_t count)
{
    return i - steps * DV_LAG < count; /* before its first row, this wraps around */
}

/* Asks for the memory of `count` rows from i on, as far ahead as memory takes to answer. That may
 * be in the next batch. In a loop with much arithmetic, the processor does not look so far by
 * itself, and it never does for what is to be written. */
DV_INLINE void dv_prefetch(const double *rows, size_t width, size_t i, size_t count)
{
    enum { AHEAD = 4096, LINE = 64 }; /* bytes */
    uintptr_t next = (uintptr_t)rows + i * width * sizeof(double) + AHEAD;
    for (size_t bytes = 0; bytes < count * width * sizeof(double); bytes += LINE)
        dv_prefetch_line(next + bytes);
}
