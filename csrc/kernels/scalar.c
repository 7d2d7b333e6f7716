/* Functions of a few numbers. Each input and the output has one number a row, and a row in which
 * anything is not finite, the result included, gives NaN. */
#include "kernels/loop.h"
#include "simd/exp.h"
#include "simd/trig.h"
#include "simd/vec3.h"

typedef wd scalar_function(const wd *arguments);

/* Only the first `varying` inputs are read for each row. The others are shared, and what depends on
 * them alone leaves the loop. */
DV_INLINE void map_varying(const dv_batch *batch, scalar_function *function, int arity, int varying)
{
    const dv_batch rows = *batch;
    wd arguments[DV_MAX_OPERANDS], shared_taint = wd_zero();
    for (int k = varying; k < arity; k++) {
        arguments[k] = wd_load(rows.in[k]);
        shared_taint = wd_mul(shared_taint, arguments[k]);
    }
    for (size_t i = 0; i < rows.count; i += WD_LANES) {
        wd taint = shared_taint;
        for (int k = 0; k < varying; k++) {
            dv_prefetch(rows.in[k], 1, i, WD_LANES);
            arguments[k] = wd_load(rows.in[k] + i);
            taint = wd_mul(taint, arguments[k]);
        }
        wd result = function(arguments);
        dv_prefetch(rows.out[0], 1, i, WD_LANES);
        wd_store((double *)rows.out[0] + i, wd_add(result, wd_abs(wd_mul(taint, result))));
    }
}

/* The usual call, an array and some numbers, is compiled on its own. */
DV_INLINE void map_scalars(const dv_batch *batch, scalar_function *function, int arity)
{
    bool is_usual = true;
    for (int k = 1; k < arity; k++)
        is_usual &= batch->shared[k];
    if (is_usual)
        map_varying(batch, function, arity, 1);
    else
        map_varying(batch, function, arity, arity);
}

DV_INLINE wd product_of(const wd *x) { return wd_mul(x[0], x[1]); }

/* start, end, alpha */
DV_INLINE wd mix_of(const wd *x) { return wd_mix(x[0], x[1], x[2]); }

/* start, end. In (-180, 180]; every step after the subtraction is exact. */
DV_INLINE wd delta_angle_of(const wd *x)
{
    wd delta = wd_drop_turns(wd_sub(x[1], x[0]), 0x1p40);
    return wd_wrap_once(wd_sub(delta, wd_scale(wd_round(wd_scale(delta, 1.0 / 360)), 360)));
}

/* start, end, alpha */
DV_INLINE wd lerp_angle_of(const wd *x) { return wd_mul_add(delta_angle_of(x), x[2], x[0]); }

/* The distance from `way` to the nearest multiple of `period`. */
DV_INLINE wd off_multiple(wd way, wd period)
{
    wd periods = wd_div(way, period);
    wm far = wd_not_less(wd_abs(periods), wd_splat(0x1p12));
    if (wm_any(far)) { /* where the product below would round too coarsely */
        double ways[WD_LANES], lengths[WD_LANES];
        wd_store(ways, way);
        wd_store(lengths, period);
        for (int i = 0; i < WD_LANES; i++)
            ways[i] = fmod(ways[i], lengths[i]);
        way = wd_select(far, wd_load(ways), way);
        periods = wd_div(way, period);
    }
    return wd_abs(wd_sub(way, wd_mul(period, wd_round(periods))));
}

/* value, bound, bound. In quarters, so that no difference overflows. */
DV_INLINE wd ping_pong_of(const wd *x)
{
    wd low = wd_min(x[1], x[2]), high = wd_max(x[1], x[2]), origin = wd_scale(low, 0.25);
    wd period = wd_scale(wd_sub(wd_scale(high, 0.25), origin), 2);
    wm empty = wd_equal(period, wd_zero());
    wd rise =
        off_multiple(wd_sub(wd_scale(x[0], 0.25), origin), wd_select(empty, wd_splat(1), period));
    return wd_clamp(wd_scale(wd_add(origin, rise), 4), low, high);
}

/* value, bound, bound. How far the value has come from the lower bound to the higher, 0 to 1. */
DV_INLINE wd progress_of(const wd *x)
{
    wd high = wd_max(x[1], x[2]), low = wd_scale(wd_min(x[1], x[2]), 0.5);
    wd t = wd_div(wd_sub(wd_scale(x[0], 0.5), low), wd_sub(wd_scale(high, 0.5), low));
    return wd_select(wd_less(x[0], high), wd_max(t, wd_zero()), wd_splat(1));
}

DV_INLINE wd smooth_step_of(const wd *x)
{
    wd t = progress_of(x);
    return wd_mul(wd_mul(t, t), wd_sub(wd_splat(3), wd_add(t, t)));
}

DV_INLINE wd smoother_step_of(const wd *x)
{
    wd t = progress_of(x), cube = wd_mul(wd_mul(t, t), t);
    return wd_min(wd_splat(1), wd_mul(cube, wd_polynomial(t, (const double[]){6, -15, 10}, 3)));
}

/* distance, radius, radius, exponent. The straight fade, or 1 where no exponent weakens it. */
DV_INLINE wd fade_of(const wd *x)
{
    wd zero = wd_zero(), one = wd_splat(1);
    wd inner = wd_max(wd_min(x[1], x[2]), zero), outer = wd_max(wd_max(x[1], x[2]), zero);
    wd fade =
        wd_select(wd_less(zero, x[3]), wd_div(wd_sub(outer, x[0]), wd_sub(outer, inner)), one);
    return wd_select(wd_less_equal(x[0], inner), one, wd_keep(wd_less(x[0], outer), fade));
}

/* How much of the way a step of the engine's interpolation covers: all, if the speed is none. */
DV_INLINE wd interp_fraction(wd reach, wd speed, wm arrived)
{
    return wd_select(wm_or(arrived, wd_less_equal(speed, wd_zero())), wd_splat(1),
                     wd_saturate(reach));
}

/* current, target, dt, speed */
DV_INLINE wd finterp_to_of(const wd *x)
{
    wd way = wd_sub(x[1], x[0]);
    wm arrived = wd_less(wd_mul(way, way), wd_splat(1e-8));
    return wd_mix(x[0], x[1], interp_fraction(wd_mul(x[2], x[3]), x[3], arrived));
}

static void scalar_product(const dv_batch *batch) { map_scalars(batch, product_of, 2); }
static void scalar_mix(const dv_batch *batch) { map_scalars(batch, mix_of, 3); }
static void scalar_delta_angle(const dv_batch *batch) { map_scalars(batch, delta_angle_of, 2); }
static void scalar_lerp_angle(const dv_batch *batch) { map_scalars(batch, lerp_angle_of, 3); }
static void scalar_ping_pong(const dv_batch *batch) { map_scalars(batch, ping_pong_of, 3); }
static void scalar_smooth_step(const dv_batch *batch) { map_scalars(batch, smooth_step_of, 3); }
static void scalar_smoother_step(const dv_batch *batch) { map_scalars(batch, smoother_step_of, 3); }
static void scalar_finterp_to(const dv_batch *batch) { map_scalars(batch, finterp_to_of, 4); }

/* The fades, each raised to its exponent. */
static void scalar_range_falloff(const dv_batch *batch)
{
    double fades[DV_TILE], powers[DV_TILE], *out = batch->out[0];
    const double *exponents = batch->in[3];
    size_t count = batch->count;
    bool is_straight = batch->shared[3] && exponents[0] == 1;
    dv_batch straight = *batch;
    straight.out[0] = is_straight ? out : fades;
    map_scalars(&straight, fade_of, 4);
    if (is_straight)
        return;
    wd one = wd_splat(1);
    for (size_t i = 0; i < count; i += WD_LANES) {
        wd exponent = wd_load(exponents + i);
        if (!wm_all(wd_equal(exponent, one)))
            wd_store(powers + i,
                     wd_mul(exponent, wd_log2(wd_max(wd_load(fades + i), wd_splat(DBL_MIN)))));
    }
    for (size_t i = 0; i < count; i += WD_LANES) {
        dv_prefetch(out, 1, i, WD_LANES);
        wd fade = wd_load(fades + i);
        wm curved = wm_clear(wd_less(wd_zero(), fade), wd_equal(wd_load(exponents + i), one));
        if (wm_any(curved)) {
            wd power = wd_load(powers + i);
            fade =
                wd_select(curved, wd_drop(wd_less(power, wd_splat(-1022)), wd_exp2(power)), fade);
        }
        wd_store(out + i, fade);
    }
}

/* scalar_finterp_to for xyz triples. The engine snaps from further away here, and multiplies in
 * float32. */
static void scalar_vinterp_to(const dv_batch *batch)
{
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wvec3 current = wvec3_load(batch->in[0] + 3 * i), target = wvec3_load(batch->in[1] + 3 * i);
        wd dt = wd_load(batch->in[2] + i), speed = wd_load(batch->in[3] + i);
        wvec3 way = wvec3_sub(target, current);
        wd reach = wd_round_to_float(wd_mul(wd_round_to_float(dt), wd_round_to_float(speed)));
        wd t = interp_fraction(reach, speed, wd_less(wvec3_dot(way, way), wd_splat(1e-4)));
        wd taint = wd_add(wvec3_taint(current), wd_add(wd_taint(dt), wd_taint(speed)));
        wvec3_store(out + 3 * i, wvec3_tainted(wvec3_mix(current, target, t), taint));
    }
}

/* For a whole exponent, clamped to 0 .. 10. */
DV_INLINE wd power_of_ten(wd exponent)
{
    wd product = wd_splat(1), factor = wd_splat(1e8);
    exponent = wd_min(exponent, wd_splat(10));
    for (int step = 8; step > 0; step /= 2, factor = wd_sqrt(factor)) {
        wm has = wd_less_equal(wd_splat(step), exponent);
        product = wd_select(has, wd_mul(product, factor), product);
        exponent = wd_sub(exponent, wd_keep(has, wd_splat(step)));
    }
    return product;
}

/* values, decimals. A value too large to have such decimals passes through, as does one that is not
 * finite. */
static void scalar_round_to_decimals(const dv_batch *batch)
{
    const dv_batch rows = *batch;
    wd decimals = wd_zero(), scale = wd_splat(1);
    for (size_t i = 0; i < rows.count; i += WD_LANES) {
        if (!wm_all(wd_equal(decimals, wd_load(rows.in[1] + i)))) {
            decimals = wd_load(rows.in[1] + i);
            scale = power_of_ten(decimals);
        }
        wd value = wd_load(rows.in[0] + i), scaled = wd_mul(value, scale);
        wm has_fraction = wd_less(wd_abs(scaled), wd_splat(0x1p52));
        wd_store((double *)rows.out[0] + i,
                 wd_select(has_fraction, wd_div(wd_round_away(scaled), scale), value));
    }
}
