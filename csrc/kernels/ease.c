/* Penner's easing curves. Alphas are clamped to 0 .. 1, where the results are exact, and one that
 * is not finite gives NaN. */
#include "kernels/ease.h"
#include "kernels/loop.h"
#include "simd/exp.h"
#include "simd/trig.h"

/* A family's "in" curve at t. `both_ends` asks for the variant that an in-out curve is made of. */
typedef wd ease_function(wd t, bool both_ends);

DV_INLINE wd ease_back(wd t, bool both_ends)
{
    double pull = both_ends ? 1.70158 * 1.525 : 1.70158;
    return wd_mul(wd_mul(t, t), wd_mul_add(wd_splat(pull), wd_sub(t, wd_splat(1)), t));
}

DV_INLINE wd ease_elastic(wd t, bool both_ends)
{
    wd left = wd_sub(wd_splat(1), t);
    wd wave = wd_cos_half_turns(wd_scale(left, DV_FLOAT_TURN / 180 / (both_ends ? 0.45 : 0.3)));
    return wd_mul(wd_exp2(wd_scale(left, -10)), wave);
}

/* Four parabolas, each a quarter as high as the one before. */
DV_INLINE wd ease_bounce(wd t, bool both_ends)
{
    static const double STARTS[] = {1, 2, 2.5}, PEAKS[] = {1.5, 2.25, 2.625};
    (void)both_ends;
    wd u = wd_scale(wd_sub(wd_splat(1), t), 2.75), peak = wd_zero(), height = wd_splat(1);
    for (size_t i = 0; i < DV_LENGTH(STARTS); i++) {
        wm begun = wd_less_equal(wd_splat(STARTS[i]), u);
        peak = wd_select(begun, wd_splat(PEAKS[i]), peak);
        height = wd_select(begun, wd_scale(height, 0.25), height);
    }
    u = wd_sub(u, peak);
    return wd_sub(height, wd_mul(u, u));
}

DV_INLINE wd ease_at(wd t, ease_function *curve, dv_ease_ends ends)
{
    wd one = wd_splat(1), left = wd_sub(one, t), eased;
    if (ends == DV_EASE_IN) {
        eased = curve(t, false);
    } else if (ends == DV_EASE_OUT) {
        eased = wd_sub(one, curve(left, false));
    } else {
        wd half = wd_scale(curve(wd_scale(wd_min(t, left), 2), true), 0.5);
        eased = wd_select(wd_less(t, left), half, wd_sub(one, half));
    }
    return wd_select(wd_less(wd_zero(), wd_mul(t, left)), eased, t);
}

/* In place, from the clamped alphas that are in the output. */
DV_INLINE void ease_rows(const dv_batch *batch, ease_function *curve, dv_ease_ends ends)
{
    const double *in = batch->in[0];
    double *alphas = batch->out[0];
    for (size_t i = 0, count = batch->count; i < count; i += WD_LANES) {
        dv_prefetch(in, 1, i, WD_LANES);
        dv_prefetch(alphas, 1, i, WD_LANES);
        wd_store(alphas + i, ease_at(wd_load(alphas + i), curve, ends));
    }
}

static void ease_curve(const dv_batch *batch)
{
    const dv_ease *ease = batch->params;
    const double *in = batch->in[0];
    double *out = batch->out[0];
    size_t count = batch->count;
    for (size_t i = 0; i < count; i += WD_LANES)
        wd_store(out + i, wd_saturate(wd_tainted(wd_load(in + i), wd_zero())));
    if (ease->family == DV_EASE_BACK)
        ease_rows(batch, ease_back, ease->ends);
    else if (ease->family == DV_EASE_ELASTIC)
        ease_rows(batch, ease_elastic, ease->ends);
    else if (ease->family == DV_EASE_BOUNCE)
        ease_rows(batch, ease_bounce, ease->ends);
}
