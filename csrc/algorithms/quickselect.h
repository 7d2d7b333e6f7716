/* Order statistics of an array that may be rearranged. */
#pragma once

#include "runtime/parallel.h"

/* Moves to each of the ascending `ranks` the value that sorting would put there. No value is NaN.
 */
void dv_place_ranks(dv_run *run, double *values, size_t count, const size_t *ranks,
                    size_t rank_count);

/* An index below `count`, the next of a fixed pseudo-random sequence. */
DV_INLINE size_t dv_next_index(uint64_t *state, size_t count)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u; /* Knuth's MMIX generator */
    if ((uint64_t)count >> 32)
        return (size_t)((*state >> 1) % count);
    return (size_t)((*state >> 32) * count >> 32);
}
