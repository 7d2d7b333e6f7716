/* The wide types that kernels are written on.
 *
 *              numbers      unsigned integers   booleans, from comparing the numbers
 *   WD_LANES   wd  double   wn  64 bits         wm
 *   WF_LANES   wf  float    wi  32 bits         wb
 *
 * Each back end has a width of its own, and each operation gives a lane the same bits in all of
 * them. baseline.h defines the operations; the other back ends only do them faster.
 */
#pragma once

#include "simd/platform.h"

#if defined(DV_USE_AVX512)
#include "simd/avx512.h"
#elif defined(DV_USE_AVX2)
#include "simd/avx2.h"
#elif defined(DV_USE_NEON)
#include "simd/neon.h"
#elif defined(DV_USE_BASELINE)
#include "simd/baseline.h"
#else
#error "only kernels may see the wide types: this file is compiled once, for back ends of any width"
#endif

_Static_assert(WD_LANES == 4 || WD_LANES == 8 || WD_LANES == 16, "kernels take 4, 8 or 16 lanes");
_Static_assert(WF_LANES == 2 * WD_LANES, "two wd narrow to one wf");

/* For long functions, which only the SIMD back ends inline. The portable back end spells out every
 * lane, so inlining them there would multiply the time that a build takes. */
#if defined(DV_USE_BASELINE)
#define DV_SIMD_INLINE DV_OUT_OF_LINE
#else
#define DV_SIMD_INLINE DV_INLINE
#endif

DV_INLINE wd wd_zero(void) { return wd_splat(0.0); }
DV_INLINE wn wn_zero(void) { return wn_splat(0); }
DV_INLINE wd wd_abs(wd a) { return wd_clear_bits(a, wd_splat(-0.0)); }
DV_INLINE wf wf_abs(wf a) { return wf_keep(wi_splat(0x7FFFFFFF), a); }
DV_INLINE wd wd_negate(wd a) { return wd_xor(a, wd_splat(-0.0)); }
DV_INLINE wd wd_scale(wd a, double factor) { return wd_mul(a, wd_splat(factor)); }

/* a * b + c, rounded twice. */
DV_INLINE wd wd_mul_add(wd a, wd b, wd c) { return wd_add(wd_mul(a, b), c); }
DV_INLINE wf wf_mul_add(wf a, wf b, wf c) { return wf_add(wf_mul(a, b), c); }

/* a, negated where the sign bit of `sign` is set. */
DV_INLINE wd wd_flip(wd a, wd sign) { return wd_xor(a, wd_and(sign, wd_splat(-0.0))); }

/* a + t (b - a), which is b itself where t is 1. */
DV_INLINE wd wd_mix(wd a, wd b, wd t)
{
    return wd_select(wd_equal(t, wd_splat(1)), b, wd_mul_add(t, wd_sub(b, a), a));
}

/* The same without that care. */
DV_INLINE wf wf_blend(wf a, wf b, wf t) { return wf_mul_add(wf_sub(b, a), t, a); }

/* Highest power first. */
DV_INLINE wd wd_polynomial(wd x, const double *coefficients, size_t count)
{
    wd sum = wd_splat(coefficients[0]);
    for (size_t i = 1; i < count; i++)
        sum = wd_mul_add(sum, x, wd_splat(coefficients[i]));
    return sum;
}

/* The same with an even number of coefficients, taken in pairs. That is one operation more, but
 * the chain that each has to wait for is half as long. */
DV_INLINE wd wd_paired_polynomial(wd x, const double *coefficients, size_t count)
{
    wd square = wd_mul(x, x), sum = wd_polynomial(x, coefficients, 2);
    for (size_t i = 2; i < count; i += 2)
        sum = wd_mul_add(sum, square, wd_polynomial(x, coefficients + i, 2));
    return sum;
}

/* NaN stays NaN. */
DV_INLINE wd wd_clamp(wd a, wd low, wd high) { return wd_min(high, wd_max(low, a)); }
DV_INLINE wd wd_saturate(wd a) { return wd_clamp(a, wd_zero(), wd_splat(1)); }
DV_INLINE wf wf_clamp(wf a, wf low, wf high) { return wf_min(high, wf_max(low, a)); }

/* The nearest whole number, ties to even, for |a| < 2^51. */
DV_INLINE wd wd_round(wd a)
{
    wd no_fraction = wd_splat(0x1.8p52);
    return wd_sub(wd_add(a, no_fraction), no_fraction);
}

/* The nearest whole number, ties away from zero. Adding a full half would round 0.5 - 2^-54 up. */
DV_INLINE wd wd_round_away(wd a)
{
    return wd_flip(wd_floor(wd_add(wd_abs(a), wd_splat(0x1.fffffffffffffp-2))), a);
}

/* first, first + 1, first + 2 and so on. */
DV_INLINE wd wd_count_from(double first)
{
    static const double numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return wd_add(wd_splat(first), wd_load(numbers));
}

DV_INLINE wi wi_count_from(uint32_t first)
{
    static const uint32_t numbers[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                       11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                       22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    return wi_add(wi_splat(first), wi_load(numbers));
}

DV_INLINE wm wd_is_finite(wd a) { return wd_less(wd_abs(a), wd_splat(INFINITY)); }
DV_INLINE bool wm_all(wm m) { return wm_bits(m) == UINT32_MAX >> (32 - WD_LANES); }
DV_INLINE bool wm_any(wm m) { return wm_bits(m) != 0; }
DV_INLINE bool wi_all_negative(wi a) { return wi_top_bits(a) == UINT32_MAX >> (32 - WF_LANES); }

/* 0 where a is finite, and otherwise NaN. A kernel adds up the taints of a row's inputs, and adds
 * them to each of its results. */
DV_INLINE wd wd_taint(wd a) { return wd_sub(a, a); }

/* a where it is finite and `taint` is 0, and otherwise NaN. */
DV_INLINE wd wd_tainted(wd a, wd taint) { return wd_add(a, wd_add(wd_taint(a), taint)); }

DV_INLINE wd wd_or_nan(wm usable, wd a) { return wd_select(usable, a, wd_splat(NAN)); }

/* A byte of 0 or 1 for each lane, as NumPy holds booleans. */
DV_INLINE void wm_store(uint8_t *out, wm m)
{
    static const uint8_t bytes[16][4] = {
        {0, 0, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}, {1, 1, 0, 0}, {0, 0, 1, 0}, {1, 0, 1, 0},
        {0, 1, 1, 0}, {1, 1, 1, 0}, {0, 0, 0, 1}, {1, 0, 0, 1}, {0, 1, 0, 1}, {1, 1, 0, 1},
        {0, 0, 1, 1}, {1, 0, 1, 1}, {0, 1, 1, 1}, {1, 1, 1, 1},
    };
    unsigned bits = wm_bits(m);
    for (size_t k = 0; k + 4 < WD_LANES; k += 4, bits >>= 4)
        memcpy(out + k, bytes[bits & 15], 4);
    memcpy(out + WD_LANES - 4, bytes[bits], 4);
}

/* The first `count` (at least 1) doubles at `in`. Any further lanes repeat the first. */
DV_INLINE wd wd_load_some(const double *in, size_t count)
{
    if (count >= WD_LANES)
        return wd_load(in);
    size_t rows[WD_LANES];
    for (size_t k = 0; k < WD_LANES; k++)
        rows[k] = k < count ? k : 0;
    return wd_load_rows(in, 1, rows);
}

/* The first `count` lanes, up to all of them. */
DV_INLINE void wd_store_some(double *out, wd a, size_t count)
{
    double lanes[WD_LANES];
    wd_store(count == WD_LANES ? out : lanes, a);
    if (count < WD_LANES)
        memcpy(out, lanes, count * sizeof *out);
}

/* One column of rows that are `width` doubles long. */
DV_INLINE void wd_store_column(double *out, size_t width, wd a)
{
    double lanes[WD_LANES];
    wd_store(lanes, a);
    for (size_t i = 0; i < WD_LANES; i++)
        out[i * width] = lanes[i];
}

/* Every lane must be a whole number that fits. */
DV_INLINE void wd_store_int64(int64_t *out, wd a)
{
    double lanes[WD_LANES];
    wd_store(lanes, a);
    for (size_t i = 0; i < WD_LANES; i++)
        out[i] = (int64_t)lanes[i];
}

/* Lane 0. Set-up code splats its one value, runs the wide code and takes this. */
DV_INLINE double wd_first(wd a)
{
    double lanes[WD_LANES];
    wd_store(lanes, a);
    return lanes[0];
}

/* The least lane. Which of several it is, among zeros or with a NaN, depends on the width. */
DV_INLINE double wd_least(wd a)
{
    double lanes[WD_LANES];
    wd_store(lanes, a);
    for (size_t k = 1; k < WD_LANES; k++)
        lanes[0] = lanes[k] < lanes[0] ? lanes[k] : lanes[0];
    return lanes[0];
}

DV_INLINE double wd_greatest(wd a) { return -wd_least(wd_negate(a)); }
