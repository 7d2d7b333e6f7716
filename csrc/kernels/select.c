/* The filters behind medians and percentiles. */
#include "kernels/select.h"
#include "kernels/block.h"
#include "simd/wide.h"

/* The next block's memory. The sifts do too much with each value to keep it coming by themselves.
 */
DV_INLINE void prefetch_block_ahead(const void *here, size_t value_size)
{
    dv_prefetch_line((uintptr_t)here + DV_BLOCK * value_size);
}

DV_INLINE size_t sift_doubles(double *kept, wn *not_below, wd x, wd low, wd high)
{
    wm reaches = wd_not_less(x, low);
    *not_below = wn_count(*not_below, reaches);
    return wd_store_packed(kept, x, wm_bits(wm_and(reaches, wd_not_less(high, x))));
}

DV_INLINE size_t sift_floats(float *kept, wi *not_below, wf x, wf low, wf high)
{
    wb reaches = wf_not_less(x, low);
    *not_below = wi_sub_if(reaches, *not_below, wi_splat(UINT32_MAX));
    return wf_store_packed(kept, x, wb_bits(wb_and(reaches, wf_not_less(high, x))));
}

DV_INLINE size_t sift_one(double *kept, size_t *below, double x, double low, double high)
{
    *kept = x;
    *below += x < low;
    return !(x < low || high < x);
}

/* Keeps what lies in [low, high], and NaN. Counts what lies below. */
static size_t select_sift(double *kept, dv_sifted *sifted, const double *values, size_t count,
                          double low, double high)
{
    wd lows = wd_splat(low), highs = wd_splat(high);
    wn not_below = wn_zero();
    size_t i = 0, size = 0;
    for (; i + 16 <= count; i += 16) {
        for (size_t k = 0; k < 16; k += WD_LANES) {
            if (k % 8 == 0)
                prefetch_block_ahead(values + i + k, sizeof *values);
            size += sift_doubles(kept + size, &not_below, wd_load(values + i + k), lows, highs);
        }
    }
    size_t below = i - (size_t)wn_total(not_below);
    for (; i < count; i++)
        size += sift_one(kept + size, &below, values[i], low, high);
    sifted->below += below;
    return size;
}

/* The same on floats, twice as many at a time. The bounds are floats too, and `count` is at most
 * DV_BLOCK. */
static size_t select_sift_floats(double *kept, dv_sifted *sifted, const float *values, size_t count,
                                 double low, double high)
{
    float narrow[DV_BLOCK];
    wf lows = wf_splat((float)low), highs = wf_splat((float)high);
    uint32_t counts[WF_LANES] = {0};
    wi not_below = wi_load(counts);
    size_t i = 0, size = 0;
    for (; i + 32 <= count; i += 32) {
        for (size_t k = 0; k < 32; k += WF_LANES) {
            if (k % 16 == 0)
                prefetch_block_ahead(values + i + k, sizeof *values);
            size += sift_floats(narrow + size, &not_below, wf_load(values + i + k), lows, highs);
        }
    }
    size_t below = i;
    wi_store(counts, not_below);
    for (size_t k = 0; k < WF_LANES; k++)
        below -= counts[k];
    widen_floats(kept, narrow, size);
    for (; i < count; i++)
        size += sift_one(kept + size, &below, values[i], low, high);
    sifted->below += below;
    return size;
}

/* Of values in [low, high], keeps those strictly inside. Counts the ties with each bound, and NaN.
 * Where the bounds are equal, the ties count as low. */
static size_t select_ties(double *kept, dv_sifted *sifted, const double *values, size_t count,
                          double low, double high)
{
    wd lows = wd_splat(low), highs = wd_splat(high);
    wn ties = wn_zero(), not_nan = ties;
    size_t i = 0, size = 0;
    for (; i + WD_LANES <= count; i += WD_LANES) {
        wd x = wd_load(values + i);
        ties = wn_count(ties, wd_equal(x, lows));
        not_nan = wn_count(not_nan, wd_equal(x, x));
        size +=
            wd_store_packed(kept + size, x, wm_bits(wm_and(wd_less(lows, x), wd_less(x, highs))));
    }
    size_t at_low = (size_t)wn_total(ties), numbers = (size_t)wn_total(not_nan);
    for (; i < count; i++) {
        double x = values[i];
        kept[size] = x;
        at_low += x == low;
        numbers += !isnan(x);
        size += low < x && x < high;
    }
    sifted->at_low += at_low;
    sifted->at_high += numbers - at_low - size;
    sifted->nans += count - numbers;
    return size;
}

static size_t select_count(const double *values, size_t count, double low, double high)
{
    wd lows = wd_splat(low), highs = wd_splat(high);
    wn within = wn_zero();
    size_t i = 0;
    for (; i + WD_LANES <= count; i += WD_LANES) {
        wd x = wd_load(values + i);
        within = wn_count(within, wm_and(wd_less_equal(lows, x), wd_less_equal(x, highs)));
    }
    size_t total = (size_t)wn_total(within);
    for (; i < count; i++)
        total += low <= values[i] && values[i] <= high;
    return total;
}

static size_t select_partition(double *values, size_t count, double pivot)
{
    if (!WD_PACKS_AT_ONCE)
        return dv_partition(values, count, pivot, false);
    double others[DV_MOST_PARTITIONED];
    size_t i = 0, front = 0;
    for (; i + WD_LANES <= count; i += WD_LANES) {
        wd x = wd_load(values + i);
        unsigned below = wm_bits(wd_less(x, wd_splat(pivot)));
        wd_store_packed(others + (i - front), x, below ^ (UINT32_MAX >> (32 - WD_LANES)));
        front += wd_store_packed(values + front, x, below);
    }
    for (; i < count; i++) {
        double x = values[i];
        values[front] = others[i - front] = x;
        front += x < pivot;
    }
    memcpy(values + front, others, (count - front) * sizeof *values);
    return front;
}
