/* The filters behind medians and percentiles. */
#include "kernels/select.h"
#include "kernels/stats.h"
#include "simd/wide.h"

DV_INLINE size_t sift_four(double *kept, size_t *below, wd x, wd low, wd high)
{
    unsigned under = wm_bits(wd_less(x, low));
    *below += count_bits(under);
    return wd_store_packed(kept, x, (under | wm_bits(wd_less(high, x))) ^ 0xF);
}

DV_INLINE size_t sift_eight(float *kept, size_t *below, wf x, wf low, wf high)
{
    unsigned under = wf_less_bits(x, low);
    *below += count_bits(under);
    return wf_store_packed(kept, x, (under | wf_less_bits(high, x)) ^ 0xFF);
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
    size_t i = 0, size = 0, below = 0;
    for (; i + 2 * WD_LANES <= count; i += 2 * WD_LANES) {
        wd first = wd_load(values + i), second = wd_load(values + i + WD_LANES);
        size += sift_four(kept + size, &below, first, lows, highs);
        size += sift_four(kept + size, &below, second, lows, highs);
    }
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
    size_t i = 0, size = 0, below = 0;
    for (; i + 2 * WF_LANES <= count; i += 2 * WF_LANES) {
        size += sift_eight(narrow + size, &below, wf_load(values + i), lows, highs);
        size += sift_eight(narrow + size, &below, wf_load(values + i + WF_LANES), lows, highs);
    }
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
