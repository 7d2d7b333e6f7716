/* Powers and logarithms of two, in place of the C library's, which rounds differently on each
 * platform. The coefficients interpolate each function at Chebyshev nodes. */
#pragma once

#include "simd/wide.h"

/* Within 5e-16 of the result for -1022 <= a <= 1023, and exact at whole numbers. */
DV_SIMD_INLINE wd wd_exp2(wd a)
{
    static const double GROWTH[] = {
        4.4549605981865186e-10, 7.072585949269223e-09, 1.0178062445845774e-07,
        1.321544258792169e-06,  1.525273382983612e-05, 0.0001540353044173605,
        0.0013333558146416936,  0.009618129107606888,  0.0555041086648216,
        0.24022650695910097,    0.6931471805599453,    1.0,
    };
    /* This sum has no fraction, and its low bits are the exponent field of the whole power. */
    wd bias = wd_splat(0x1.8p52 + 1023), biased = wd_add(a, bias);
    wd rest = wd_sub(a, wd_sub(biased, bias));
    return wd_mul(wd_paired_polynomial(rest, GROWTH, DV_LENGTH(GROWTH)), wd_shift_left(biased, 52));
}

/* Within 5e-16 of the result for a positive, normal number, and exact at powers of two. */
DV_SIMD_INLINE wd wd_log2(wd a)
{
    static const double RATIO[] = {
        0.2136589569431927, 0.2209130842311768, 0.262334352504183,  0.32059853491395984,
        0.4121985858409005, 0.5770780163455203, 0.9617966939259898, 2.8853900817779268,
    };
    /* a = 2^exponent m, with m within a factor of sqrt 2 from 1. */
    wd one = wd_splat(1), whole = wd_splat(0x1p52);
    wd exponent = wd_sub(wd_xor(wd_shift_right(a, 52), whole), wd_splat(0x1p52 + 1023));
    wd m = wd_xor(wd_clear_bits(a, wd_splat(INFINITY)), one);
    wm high = wd_less(wd_splat(1.4142135623730951), m);
    m = wd_select(high, wd_scale(m, 0.5), m);
    wd t = wd_div(wd_sub(m, one), wd_add(m, one));
    return wd_mul_add(t, wd_paired_polynomial(wd_mul(t, t), RATIO, DV_LENGTH(RATIO)),
                      wd_add(exponent, wd_keep(high, one)));
}
