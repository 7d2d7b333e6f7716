/* Masks: their values under points, and the inner loops of their blur and their distances. */
#include "kernels/mask.h"
#include "simd/exp.h"

/* wd_mix, for ends that need not be finite: one without weight plays no part, and the way from one
 * infinity to the same is not NaN. */
DV_INLINE wd mix_any(wd a, wd b, wd t)
{
    wd one = wd_splat(1), mixed = wd_mix(a, b, t);
    wd weighed = wd_mul_add(wd_sub(one, t), a, wd_mul(t, b));
    wm is_sound = wm_or(wd_is_finite(mixed), wd_equal(t, one));
    return wd_select(is_sound, mixed, wd_select(wd_equal(t, wd_zero()), a, weighed));
}

DV_INLINE wm is_between(wd at, double low, double high)
{
    return wm_and(wd_less_equal(wd_splat(low), at), wd_less_equal(at, wd_splat(high)));
}

/* Points to the bilinear values there. One whose X or Y is not finite gives NaN. */
static void mask_values(const dv_batch *batch)
{
    const dv_mask_lookup mask = *(const dv_mask_lookup *)batch->params;
    ground_squares squares;
    locate_squares(&squares,
                   &(dv_batch){.in = {batch->in[0]}, .count = batch->count, .params = &mask.grid});
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wvec3 point = wvec3_load_either(batch->in[0] + i * mask.grid.width, mask.grid.width);
        wd u =
            wd_select(wd_less(point.x, wd_splat(mask.far_x)), wd_load(squares.u + i), wd_splat(1));
        wd v =
            wd_select(wd_less(point.y, wd_splat(mask.far_y)), wd_load(squares.v + i), wd_splat(1));
        wd a, b, c, d;
        gather_corners(&a, &b, &c, &d, &mask.grid, squares.corner + i);
        wd value = mix_any(mix_any(a, b, u), mix_any(c, d, u), v);
        if (!mask.clamp) {
            wm within = wm_and(is_between(point.x, mask.grid.x.origin, mask.far_x),
                               is_between(point.y, mask.grid.y.origin, mask.far_y));
            value = wd_select(within, value, wd_splat(mask.outside));
        }
        wd_store(out + i, wd_or_nan(wm_and(wd_is_finite(point.x), wd_is_finite(point.y)), value));
    }
}

/* A Gaussian of height 1 at first, first + 1 and so on. Its far tail is tiny, but not right. */
static void mask_bell(double out[DV_BELL], double first, double sigma)
{
    const double HALF_LOG2_E = 0.7213475204444817;
    for (size_t i = 0; i < DV_BELL; i += WD_LANES) {
        wd away = wd_div(wd_add(wd_count_from((double)i), wd_splat(first)), wd_splat(sigma));
        wd power = wd_scale(wd_mul(away, away), -HALF_LOG2_E);
        wd_store(out + i, wd_exp2(wd_max(power, wd_splat(-1000))));
    }
}

enum { BUNDLE_PARTS = DV_BUNDLE / WD_LANES };

DV_INLINE void bundle_extent(wd *low, wd *high, const double *in, size_t count)
{
    for (size_t k = 0; k < BUNDLE_PARTS; k++)
        low[k] = high[k] = wd_load(in + k * WD_LANES);
    for (size_t i = 1; i < count; i++) {
        DV_UNROLL
        for (size_t k = 0; k < BUNDLE_PARTS; k++) {
            wd value = wd_load(in + i * DV_BUNDLE + k * WD_LANES);
            low[k] = wd_min(low[k], value), high[k] = wd_max(high[k], value);
        }
    }
}

/* Averages a bundle of finite values into another. Each line stays within its own range, which
 * rounding alone would not see to. */
static void mask_filter(double *out, const double *in, const dv_filter *filter)
{
    wd low[BUNDLE_PARTS], high[BUNDLE_PARTS];
    bundle_extent(low, high, in, filter->inputs);
    for (size_t i = 0; i < filter->outputs; i++) {
        const dv_taps taps = filter->taps[i];
        const double *window = in + taps.first * DV_BUNDLE;
        wd sums[BUNDLE_PARTS];
        for (size_t k = 0; k < BUNDLE_PARTS; k++)
            sums[k] = wd_zero();
        for (size_t tap = 0; tap < taps.count; tap++, window += DV_BUNDLE) {
            wd weight = wd_splat(taps.weights[tap]);
            DV_UNROLL
            for (size_t k = 0; k < BUNDLE_PARTS; k++)
                sums[k] = wd_mul_add(weight, wd_load(window + k * WD_LANES), sums[k]);
        }
        for (size_t k = 0; k < BUNDLE_PARTS; k++)
            wd_store(out + i * DV_BUNDLE + k * WD_LANES, wd_clamp(sums[k], low[k], high[k]));
    }
}

/* For some columns of a grid, the rows from each sample to the column's nearest value of 0.5 or
 * more; infinity if it has none. One sweep goes down and one comes back. */
static void mask_gaps(double *gaps, const double *values, size_t rows, size_t stride,
                      size_t columns)
{
    wd one = wd_splat(1);
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i < columns; i += WD_LANES) {
            size_t at = row * stride + i, count = dv_min_size(columns - i, WD_LANES);
            wd before = row > 0 ? wd_load_some(gaps + at - stride, count) : wd_splat(INFINITY);
            wm is_set = wd_less_equal(wd_splat(0.5), wd_load_some(values + at, count));
            wd_store_some(gaps + at, wd_drop(is_set, wd_add(before, one)), count);
        }
    }
    for (size_t row = rows - 1; row-- > 0;) {
        for (size_t i = 0; i < columns; i += WD_LANES) {
            size_t at = row * stride + i, count = dv_min_size(columns - i, WD_LANES);
            wd by_next = wd_add(wd_load_some(gaps + at + stride, count), one);
            wd_store_some(gaps + at, wd_min(wd_load_some(gaps + at, count), by_next), count);
        }
    }
}

/* Replaces each square with `factor` times its root. */
static void mask_roots(double *squares, size_t count, double factor)
{
    for (size_t i = 0; i < count; i += WD_LANES) {
        size_t some = dv_min_size(count - i, WD_LANES);
        wd_store_some(squares + i, wd_scale(wd_sqrt(wd_load_some(squares + i, some)), factor),
                      some);
    }
}
