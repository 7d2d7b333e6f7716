#include "kernels/select.h"
#include "simd/wide.h"

DV_INLINE size_t sift_lanes(double *kept, size_t *below, wd x, wd low, wd high)
{
    wm under = wd_less(x, low);
    *below += wm_count(under);
    return wd_store_packed(kept, x, (wm_bits(under) | wm_bits(wd_less(high, x))) ^ 15);
}

/* Keeps what lies in [low, high], and NaN. Counts what lies below. */
static size_t select_sift(double *kept, dv_sifted *sifted, const double *values, size_t count,
                          double low, double high)
{
    wd lows = wd_splat(low), highs = wd_splat(high);
    size_t i = 0, size = 0, below = 0;
    for (; i + WD_LANES <= count; i += WD_LANES)
        size += sift_lanes(kept + size, &below, wd_load(values + i), lows, highs);
    for (; i < count; i++) {
        double x = values[i];
        kept[size] = x;
        below += x < low;
        size += !(x < low || high < x);
    }
    sifted->below += below;
    return size;
}

/* Of values in [low, high], keeps those strictly inside. Counts the ties with each bound, and NaN.
 * Where the bounds are equal, the ties count as low. */
static size_t select_ties(double *kept, dv_sifted *sifted, const double *values, size_t count,
                          double low, double high)
{
    wd lows = wd_splat(low), highs = wd_splat(high);
    size_t i = 0, size = 0, at_low = 0, numbers = 0;
    for (; i + WD_LANES <= count; i += WD_LANES) {
        wd x = wd_load(values + i);
        at_low += wm_count(wd_equal(x, lows));
        numbers += wm_count(wd_equal(x, x));
        size +=
            wd_store_packed(kept + size, x, wm_bits(wm_and(wd_less(lows, x), wd_less(x, highs))));
    }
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
