/* A stable radix sort of rows by keys of 32 bits. Longer keys take several sorts. */
#pragma once

#include "runtime/parallel.h"

typedef struct {
    uint32_t key, row;
} dv_keyed;

/* Rising. `spare` is working space for as many entries, which are fewer than 2^32. */
void dv_sort(dv_run *run, dv_keyed *entries, dv_keyed *spare, size_t count);

/* How many entries, from the first on, have its key. */
DV_INLINE size_t dv_tied(const dv_keyed *entries, size_t count)
{
    size_t tied = 1;
    while (tied < count && entries[tied].key == entries[0].key)
        tied++;
    return tied;
}
