/* Trigonometry in degrees, in place of the C library's, which rounds differently on each platform.
 * The coefficients interpolate each function at Chebyshev nodes; highest power first. */
#pragma once

#include "simd/wide.h"

#define DV_PI 3.141592653589793

/* The plugin's pi is a float. This many degrees are what it takes for a full turn. */
#define DV_FLOAT_TURN (360 * (0x1.921fb6p1 / DV_PI))

/* fmod(degrees, 360), but in constant time: the C library takes a step for each bit of exponent. */
static inline double dv_drop_turns(double degrees)
{
    if (!isfinite(degrees))
        return NAN;
    if (fabs(degrees) < 0x1p56) {
        int64_t whole = (int64_t)degrees;
        return copysign((double)(whole % 360) + (degrees - (double)whole), degrees);
    }
    /* From 2^3 on, the powers of two repeat modulo 360 with a period of 12. */
    int exponent;
    int64_t digits = (int64_t)(frexp(degrees, &exponent) * 0x1p53);
    return (double)(digits % 360 * (8 << (exponent - 53 - 3) % 12) % 360);
}

/* Drops the whole turns of the angles that are at least `limit` in size. */
DV_INLINE wd wd_drop_turns(wd degrees, double limit)
{
    if (!wm_any(wd_less_equal(wd_splat(limit), wd_abs(degrees))))
        return degrees;
    double lanes[WD_LANES];
    wd_store(lanes, degrees);
    for (int i = 0; i < WD_LANES; i++)
        lanes[i] = fabs(lanes[i]) >= limit ? dv_drop_turns(lanes[i]) : lanes[i];
    return wd_load(lanes);
}

/* Into (-180, 180], from up to a turn outside it. */
DV_INLINE wd wd_wrap_once(wd degrees)
{
    degrees = wd_sub(degrees, wd_keep(wd_less(wd_splat(180), degrees), wd_splat(360)));
    return wd_add(degrees, wd_keep(wd_less_equal(degrees, wd_splat(-180)), wd_splat(360)));
}

/* Within 3e-16 for any finite angle, else NaN. Multiples of 90 are exact, and the two results have
 * the same magnitude at odd multiples of 45, which keeps quarter-turn rotations exact. */
DV_SIMD_INLINE void wd_sincos(wd *sine, wd *cosine, wd degrees)
{
    static const double SINE[] = {
        2.219718014334642e-33,  -1.1467754740637925e-27, 4.141266948173571e-22,
        -9.788384859392164e-17, 1.3496016231628688e-11,  -8.860961557012979e-07,
        0.017453292519943295,
    };
    static const double COSINE[] = {
        -2.766732424324131e-36,  1.667912805508616e-30,
        -7.227874204324564e-25,  2.1354943029153012e-19,
        -3.9258319857408015e-14, 3.86632385156299e-09,
        -0.00015230870989335428, 1.0,
    };
    degrees = wd_drop_turns(degrees, 0x1p40); /* below this, quarter turns come off exactly */
    wd quarters = wd_round(wd_scale(degrees, 1.0 / 90));
    wd rest = wd_sub(degrees, wd_scale(quarters, 90)), square = wd_mul(rest, rest);
    wd s = wd_mul(rest, wd_polynomial(square, SINE, DV_LENGTH(SINE)));
    wd c = wd_polynomial(square, COSINE, DV_LENGTH(COSINE));

    /* Turn (c, s) on by the quarters, taken as -2 to 2: their cosine and sine are 0 or +-1. */
    wd in_fours = wd_splat(0x1.8p54); /* doubles this large are multiples of 4 */
    wd turn = wd_sub(quarters, wd_sub(wd_add(quarters, in_fours), in_fours));
    wd turn_c = wd_sub(wd_splat(1), wd_abs(turn));
    wd turn_s = wd_mul(turn, wd_add(turn_c, wd_splat(1)));
    *sine = wd_add(wd_mul(s, turn_c), wd_mul(c, turn_s));
    *cosine = wd_sub(wd_mul(c, turn_c), wd_mul(s, turn_s));
}

/* The cosine alone, of an angle in half turns, at half the cost. Within 5e-16 for |a| < 2^51. */
DV_INLINE wd wd_cos_half_turns(wd a)
{
    static const double DROP[] = {
        4.166399462726949e-06, -0.00010458286368326585, 0.001929562652479866, -0.02580689002587539,
        0.2353306302721577,    -1.3352627688518803,     4.058712126416736,    -4.934802200544679};
    wd bias = wd_splat(0x1.8p52), biased = wd_add(a, bias); /* whose low bit says if they are odd */
    wd rest = wd_sub(a, wd_sub(biased, bias)), square = wd_mul(rest, rest);
    wd cosine =
        wd_mul_add(square, wd_paired_polynomial(square, DROP, DV_LENGTH(DROP)), wd_splat(1));
    return wd_xor(cosine, wd_shift_left(biased, 63));
}

/* In degrees, within 3e-14 of them, for |t| <= 1. Exact at 0 and 1. */
DV_INLINE wd wd_atan(wd t)
{
    static const double TOP[] = {1302.057344953858, 40947.81313027262,  327467.41523867456,
                                 997374.9204102039, 1263387.5701472303, 560367.8215753312};
    static const double BOTTOM[] = {1.0,
                                    110.81481106033964,
                                    1803.8452257478164,
                                    10013.229762593812,
                                    23888.210424396544,
                                    25310.36066407642,
                                    9780.263508717655};
    wd square = wd_mul(t, t);
    return wd_div(wd_mul(t, wd_polynomial(square, TOP, DV_LENGTH(TOP))),
                  wd_polynomial(square, BOTTOM, DV_LENGTH(BOTTOM)));
}

/* The angle of (x, y) in [-180, 180], exact at multiples of 45. The origin gives NaN. */
DV_SIMD_INLINE wd wd_atan2(wd y, wd x)
{
    wd across = wd_abs(x), up = wd_abs(y);
    wd angle = wd_atan(wd_div(wd_min(across, up), wd_max(up, across)));
    angle = wd_select(wd_less(across, up), wd_sub(wd_splat(90), angle), angle);
    angle = wd_select(wd_less(x, wd_zero()), wd_sub(wd_splat(180), angle), angle);
    return wd_flip(angle, y);
}

/* The sine that belongs to a cosine, or the other way round, without its sign. */
DV_INLINE wd wd_sine_of(wd cosine)
{
    return wd_sqrt(wd_abs(wd_mul(wd_sub(wd_splat(1), cosine), wd_add(wd_splat(1), cosine))));
}
