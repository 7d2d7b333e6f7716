/* Looking things up, with a row of a table for each lane. */
#pragma once

#include "simd/wide.h"

typedef struct {
    size_t row[WD_LANES];
} dv_indices;

/* Rows first, first + step, first + 2 step and so on. */
DV_INLINE dv_indices dv_indices_from(size_t first, size_t step)
{
    dv_indices at;
    for (size_t k = 0; k < WD_LANES; k++)
        at.row[k] = first + k * step;
    return at;
}

/* Every lane must be a whole number that is in the table. */
DV_INLINE dv_indices dv_indices_of(wd rows)
{
    int64_t lanes[WD_LANES];
    wd_store_int64(lanes, rows);
    dv_indices at;
    for (size_t k = 0; k < WD_LANES; k++)
        at.row[k] = (size_t)lanes[k];
    return at;
}

DV_INLINE wd wd_gather(const double *table, size_t width, dv_indices at)
{
    return wd_load_rows(table, width, at.row);
}

/* Two columns side by side, for little more than the price of one. */
DV_INLINE void wd_gather2(wd *x, wd *y, const double *table, size_t width, dv_indices at)
{
    wd_load_pairs(x, y, table, width, at.row);
}

/* For each lane, the last of `count` rising values from `first` on that is less than it; `first` if
 * none is. No value may have its sign bit set, so they order as their bits do, and integers compare
 * faster. The searches go in step and without branches, so that their loads overlap. */
DV_INLINE dv_indices dv_search(const double *rising, size_t first, size_t count, wd sought)
{
    double lanes[WD_LANES];
    wd_store(lanes, wd_max(sought, wd_zero())); /* NaN and -0 become 0 */
    dv_indices at = dv_indices_from(first, 0);
    for (; count > 1; count -= count / 2) {
        const double *middle = rising + count / 2;
        for (size_t k = 0; k < WD_LANES; k++) {
            uint64_t value, key;
            memcpy(&value, middle + at.row[k], sizeof value);
            memcpy(&key, lanes + k, sizeof key);
            at.row[k] += (count / 2) & (0 - (size_t)(value < key));
        }
    }
    return at;
}
