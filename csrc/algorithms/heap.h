/* A binary heap with its root at 1, in the caller's array. Of equal keys, the lower item is first.
 */
#pragma once

#include "simd/platform.h"

typedef struct {
    uint64_t key; /* the bits of a double that is not negative, which sort as it does */
    int64_t item;
} dv_heap_entry;

DV_INLINE dv_heap_entry dv_heap_entry_of(double key, int64_t item)
{
    dv_heap_entry entry = {.item = item};
    memcpy(&entry.key, &key, sizeof key);
    return entry;
}

DV_INLINE double dv_heap_key(dv_heap_entry entry)
{
    double key;
    memcpy(&key, &entry.key, sizeof key);
    return key;
}

/* Without a branch: which of two children is first is a coin toss. */
DV_INLINE bool dv_heap_is_before(dv_heap_entry a, dv_heap_entry b)
{
    return a.key < b.key + (a.item < b.item);
}

/* Sifts the entry up from a free place, such as the one after the last. */
DV_INLINE void dv_heap_add(dv_heap_entry *heap, size_t hole, dv_heap_entry entry)
{
    for (; hole > 1 && dv_heap_is_before(entry, heap[hole / 2]); hole /= 2)
        heap[hole] = heap[hole / 2];
    heap[hole] = entry;
}

/* The hole sinks to the bottom before the last entry fills it, as that seldom belongs higher. */
DV_INLINE void dv_heap_drop_first(dv_heap_entry *heap, size_t count)
{
    size_t hole = 1;
    for (size_t child = 2; child < count; child = 2 * hole) {
        child += dv_heap_is_before(heap[child + 1], heap[child]);
        heap[hole] = heap[child];
        hole = child;
    }
    dv_heap_add(heap, hole, heap[count]);
}
