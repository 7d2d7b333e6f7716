#include "algorithms/sort.h"

enum { DIGIT_BITS = 11, DIGITS = 3, RADIX = 1 << DIGIT_BITS, FEW = 64 };

static void sort_by_insertion(dv_keyed *entries, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        dv_keyed entry = entries[i];
        size_t hole = i;
        for (; hole > 0 && entry.key < entries[hole - 1].key; hole--)
            entries[hole] = entries[hole - 1];
        entries[hole] = entry;
    }
}

DV_INLINE size_t digit_of(dv_keyed entry, int digit)
{
    return (entry.key >> digit * DIGIT_BITS) % RADIX;
}

DV_OUT_OF_LINE void sort_by_digits(dv_run *run, dv_keyed *entries, dv_keyed *spare, size_t count)
{
    uint32_t counts[DIGITS][RADIX] = {{0}};
    for (size_t i = 0; i < count; i++) {
        for (int digit = 0; digit < DIGITS; digit++)
            counts[digit][digit_of(entries[i], digit)]++;
    }
    dv_keyed *from = entries, *to = spare;
    for (int digit = 0; digit < DIGITS && dv_keep_going(run, 3 * (double)count); digit++) {
        uint32_t *next = counts[digit];
        if (next[digit_of(*from, digit)] == count)
            continue;
        for (uint32_t i = 0, total = 0; i < RADIX; i++) {
            total += next[i];
            next[i] = total - next[i];
        }
        for (size_t i = 0; i < count; i++)
            to[next[digit_of(from[i], digit)]++] = from[i];
        dv_keyed *emptied = from;
        from = to, to = emptied;
    }
    if (from != entries)
        memcpy(entries, from, count * sizeof *entries);
}

void dv_sort(dv_run *run, dv_keyed *entries, dv_keyed *spare, size_t count)
{
    if (count <= FEW)
        sort_by_insertion(entries, count);
    else
        sort_by_digits(run, entries, spare, count);
}
