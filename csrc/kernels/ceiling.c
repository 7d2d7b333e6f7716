/* A tile's state is three numbers: how far it is open to the north (X) and to the east (Y), each
 * from -1 to 1, and how far its centre is lifted, from 0 to 1. */
#include "kernels/ceiling.h"
#include "kernels/loop.h"
#include "simd/quat.h"

/* The engine's FInterpTo. Any move but one straight back towards rest is a rise. */
DV_INLINE wd approach(wd current, wd target, const dv_tile_rates *rates)
{
    wd way = wd_sub(target, current);
    wd share = wd_select(wd_less(wd_zero(), wd_mul(way, target)), wd_splat(rates->rise),
                         wd_splat(rates->settle));
    return wd_select(wd_less(wd_mul(way, way), wd_splat(1e-8)), target,
                     wd_mix(current, target, share));
}

/* states, winds and whether the tiles heed them (0 or 1), to the next states. */
static void ceiling_follow(const dv_batch *batch)
{
    const dv_batch rows = *batch;
    const dv_tile_rates rates = *(const dv_tile_rates *)batch->params;
    for (size_t i = 0; i < rows.count; i += WD_LANES) {
        wvec3 state = wvec3_load(rows.in[0] + 3 * i), wind = wvec3_load(rows.in[1] + 3 * i);
        wm heeds = wd_less(wd_zero(), wd_load(rows.in[2] + i));
        state = (wvec3){approach(state.x, wd_keep(heeds, wind.x), &rates),
                        approach(state.y, wd_keep(heeds, wind.y), &rates),
                        approach(state.z, wd_keep(heeds, wd_max(wind.z, wd_zero())), &rates)};
        wvec3_store((double *)rows.out[0] + 3 * i, state);
    }
}

DV_INLINE wd wave_at(wd own_turns, double turns)
{
    return wd_cos_half_turns(wd_scale(wd_add(own_turns, wd_splat(turns)), 2));
}

/* states and each tile's own phase in turns, to the pairs of open amounts that are shown. */
static void ceiling_jitter(const dv_batch *batch)
{
    const dv_batch rows = *batch;
    const dv_tile_jitter jitter = *(const dv_tile_jitter *)batch->params;
    wd low = wd_splat(-1), high = wd_splat(1);
    for (size_t i = 0; i < rows.count; i += WD_LANES) {
        wvec3 state = wvec3_load(rows.in[0] + 3 * i);
        wd phase = wd_load(rows.in[1] + i), wave = wave_at(phase, jitter.turns);
        wd factor = wd_mul_add(wave, wd_splat(jitter.amount), high);
        wd north = wd_mul(state.x, factor), east = wd_mul(state.y, factor);
        if (jitter.flutter > 0) {
            wd rocking = wd_scale(state.z, jitter.flutter);
            north = wd_mul_add(rocking, wave, north);
            east = wd_mul_add(rocking, wave_at(wd_scale(phase, 7), jitter.slow_turns), east);
        }
        wd_store2((double *)rows.out[0] + 2 * i, wd_clamp(north, low, high),
                  wd_clamp(east, low, high));
    }
}

/* Open amounts, lifts, and the locations, rotations and scales at rest, to locations and rotations.
 * A tile tilts about its centre, and rises until its lowest corner is back on the rail. */
static void ceiling_poses(const dv_batch *batch)
{
    const dv_tile_hinge *hinge = batch->params;
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wd north, east, sp, cp, sr, cr;
        wd_load2(&north, &east, batch->in[0] + 2 * i);
        wquat rest = wquat_load(batch->in[3] + 4 * i);
        wvec3 open = wquat_rotate(wquat_product(wquat_conjugate(rest), wquat_splat(hinge->ceiling)),
                                  (wvec3){north, east, wd_zero()});
        wd_sincos(&sp, &cp, wd_scale(open.x, hinge->max_angle / 2));
        wd_sincos(&sr, &cr, wd_scale(open.y, hinge->max_angle / 2));
        wquat tilt = {wd_mul(sr, cp), wd_negate(wd_mul(cr, sp)), wd_mul(sr, sp), wd_mul(cr, cp)};

        wvec3 half = wvec3_scale(wvec3_load(batch->in[4] + 3 * i), hinge->mesh_size / 2);
        wd square;
        waxes axes = wquat_stretched_axes(&square, tilt);
        wvec3 x = wvec3_mul(axes.x, half.x), y = wvec3_mul(axes.y, half.y);
        half.z = wd_add(wd_add(wd_abs(x.z), wd_abs(y.z)),
                        wd_scale(wd_load(batch->in[1] + i), hinge->max_lift));

        wvec3 shift = wquat_rotate(rest, wvec3_sub(half, wvec3_add(x, y)));
        wvec3_store((double *)batch->out[0] + 3 * i,
                    wvec3_tainted(wvec3_add(wvec3_load(batch->in[2] + 3 * i), shift), wd_zero()));
        wquat_store((double *)batch->out[1] + 4 * i, wquat_product(rest, tilt));
    }
}
