/* The engine's slerp of unit quaternions a and b, as the weights to give them. It takes the shorter
 * way, and a t outside 0 to 1 extrapolates.
 *
 * Seen from their midpoint, a and b lie h to either side, and the result u h with u = 2t - 1:
 *
 *     (a + b) / 2 * cos(u h) / cos(h)  +  (b - a) / 2 * sin(u h) / sin(h)
 *
 * As h is at most 45 degrees, short polynomials serve, and nothing is divided by a small sine. They
 * interpolate at Chebyshev nodes, within 6e-15. The steps are apart so that a loop can overlap
 * them. */
#pragma once

#include "simd/quat.h"

typedef struct {
    wd dot, cos_h;
    wd stretch; /* u h / sin(h) */
    wd square;  /* of u h, in radians */
    wd of_a, of_b;
} wslerp;

/* Within 1.6 degrees the way is a straight line, and the weighted sum is not of unit length. */
DV_INLINE wm wslerp_is_straight(const wslerp *slerp)
{
    return wd_less_equal(wd_splat(0.9999), wd_abs(slerp->dot));
}

DV_INLINE void wslerp_begin(wslerp *slerp, wd dot)
{
    slerp->dot = wd_add(dot, wd_zero()); /* -0 counts as positive */
    slerp->cos_h = wd_sqrt(wd_mul_add(wd_abs(dot), wd_splat(0.5), wd_splat(0.5)));
}

DV_INLINE void wslerp_measure(wslerp *slerp, wd t)
{
    static const double ARC_OVER_SINE[] = {
        0.0011598087153490875, 0.000740659167788397, 0.0026440769857278895, 0.005293927394983996,
        0.011548509282681372,  0.02539646687551791,  0.05714287347043618,   0.1333333329572004,
        0.33333333333668363,   0.9999999999999951};
    wd one = wd_splat(1), half = wd_splat(0.5), u = wd_sub(wd_add(t, t), one);
    wd ratio =
        wd_paired_polynomial(wd_sub(one, slerp->cos_h), ARC_OVER_SINE, DV_LENGTH(ARC_OVER_SINE));
    wd sin_h_squared = wd_sub(half, wd_mul(wd_abs(slerp->dot), half));
    slerp->stretch = wd_mul(u, ratio);
    slerp->square = wd_mul(wd_mul(slerp->stretch, sin_h_squared), slerp->stretch);
}

/* Corrects the weights of the lanes that the polynomials do not serve. */
DV_OUT_OF_LINE void wslerp_special_cases(wslerp *slerp, const wd *t, const wm *far)
{
    wd one = wd_splat(1), sine, cosine;
    wd sin_h = wd_sqrt(wd_scale(wd_sub(one, wd_abs(slerp->dot)), 0.5));
    wm straight = wslerp_is_straight(slerp);
    if (wm_any(wm_clear(*far, straight))) {
        wd_sincos(&sine, &cosine, wd_scale(wd_mul(slerp->stretch, sin_h), 180 / DV_PI));
        wd even = wd_div(cosine, slerp->cos_h), odd = wd_div(sine, sin_h);
        slerp->of_a = wd_select(*far, wd_scale(wd_sub(even, odd), 0.5), slerp->of_a);
        slerp->of_b = wd_select(*far, wd_scale(wd_add(even, odd), 0.5), slerp->of_b);
    }
    wm exact = wm_or(straight, wd_equal(wd_mul(*t, *t), *t)); /* as the ends are to be */
    wd bounded = wd_clamp(wd_tainted(*t, wd_taint(slerp->dot)), wd_splat(-1e15), wd_splat(1e15));
    slerp->of_a = wd_select(exact, wd_sub(one, bounded), slerp->of_a);
    slerp->of_b = wd_select(exact, bounded, slerp->of_b);
}

/* Returns whether the polynomials served all lanes, none of which is then straight. */
DV_INLINE bool wslerp_weigh(wslerp *slerp, wd t)
{
    static const double HALF_SINC[] = {-3.740110975535255e-13,  8.027494269884335e-11,
                                       -1.2526028499873881e-08, 1.377865943151029e-06,
                                       -9.920634919946197e-05,  0.004166666666665376,
                                       -0.08333333333333325,    0.5};
    static const double HALF_COSINE[] = {-5.593645705432175e-12,  1.0434937095830812e-09,
                                         -1.3778616013724648e-07, 1.2400793344566222e-05,
                                         -0.0006944444443275958,  0.020833333333311433,
                                         -0.24999999999999845,    0.5};
    wd even = wd_div(wd_paired_polynomial(slerp->square, HALF_COSINE, DV_LENGTH(HALF_COSINE)),
                     slerp->cos_h);
    wd odd = wd_mul(wd_paired_polynomial(slerp->square, HALF_SINC, DV_LENGTH(HALF_SINC)),
                    slerp->stretch);
    slerp->of_a = wd_sub(even, odd);
    slerp->of_b = wd_add(even, odd);
    wm far = wd_less(wd_splat(1.5), slerp->square);
    bool served = !wm_any(wm_or(wm_or(far, wslerp_is_straight(slerp)), wd_equal(wd_mul(t, t), t)));
    if (!served)
        wslerp_special_cases(slerp, &t, &far);
    slerp->of_b = wd_flip(slerp->of_b, slerp->dot);
    return served;
}

DV_SIMD_INLINE wquat wquat_slerp_unnormalized(wquat a, wquat b, wd t)
{
    wslerp slerp;
    wslerp_begin(&slerp, wquat_dot(a, b));
    wslerp_measure(&slerp, t);
    wslerp_weigh(&slerp, t);
    return wquat_weigh(a, slerp.of_a, b, slerp.of_b);
}
