/* The wide types that kernels are written on.
 *
 *   wd  4 doubles      wm  4 booleans, from comparing doubles
 *   wf  8 floats       wi  8 unsigned 32-bit integers
 *   wn  4 counts, of how often each lane of a wm was true
 *
 * The widths are the same on every processor (NEON uses two registers a value), and each operation
 * gives the same bits in every back end. So does, therefore, anything built from them.
 * baseline.h defines the operations; the other back ends only do them faster.
 */
#ifndef DV_SIMD_WIDE_H
#define DV_SIMD_WIDE_H

#include "simd/platform.h"

enum { WD_LANES = 4, WF_LANES = 8 };

#if defined(DV_USE_AVX2)
#include "simd/avx2.h"
#elif defined(DV_USE_NEON)
#include "simd/neon.h"
#else
#include "simd/baseline.h"
#endif

DV_INLINE wd wd_zero(void) { return wd_splat(0.0); }
DV_INLINE wd wd_abs(wd a) { return wd_clear_bits(a, wd_splat(-0.0)); }
DV_INLINE wd wd_negate(wd a) { return wd_xor(a, wd_splat(-0.0)); }
DV_INLINE wd wd_scale(wd a, double factor) { return wd_mul(a, wd_splat(factor)); }

/* a * b + c, rounded twice. */
DV_INLINE wd wd_mul_add(wd a, wd b, wd c) { return wd_add(wd_mul(a, b), c); }

/* a, negated where the sign bit of `sign` is set. */
DV_INLINE wd wd_flip(wd a, wd sign) { return wd_xor(a, wd_and(sign, wd_splat(-0.0))); }

/* NaN stays NaN. */
DV_INLINE wf wf_clamp(wf a, wf low, wf high) { return wf_min(high, wf_max(low, a)); }

/* The nearest whole number, ties to even, for |a| < 2^51. */
DV_INLINE wd wd_round(wd a)
{
    wd no_fraction = wd_splat(0x1.8p52);
    return wd_sub(wd_add(a, no_fraction), no_fraction);
}

/* first, first + 1, first + 2, first + 3 */
DV_INLINE wd wd_count_from(double first) { return wd_add(wd_splat(first), wd_set(0, 1, 2, 3)); }

DV_INLINE wm wd_is_finite(wd a) { return wd_less(wd_abs(a), wd_splat(INFINITY)); }
DV_INLINE bool wm_all(wm m) { return wm_bits(m) == 15; }
DV_INLINE bool wm_any(wm m) { return wm_bits(m) != 0; }

/* Four bytes of 0 or 1, as NumPy holds booleans. */
DV_INLINE void wm_store(uint8_t *out, wm m)
{
    static const uint8_t bytes[16][WD_LANES] = {
        {0, 0, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}, {1, 1, 0, 0}, {0, 0, 1, 0}, {1, 0, 1, 0},
        {0, 1, 1, 0}, {1, 1, 1, 0}, {0, 0, 0, 1}, {1, 0, 0, 1}, {0, 1, 0, 1}, {1, 1, 0, 1},
        {0, 0, 1, 1}, {1, 0, 1, 1}, {0, 1, 1, 1}, {1, 1, 1, 1},
    };
    memcpy(out, bytes[wm_bits(m)], WD_LANES);
}

/* The first `count` (1 to 4) doubles at `in`; the other lanes repeat the first. */
DV_INLINE wd wd_load_some(const double *in, size_t count)
{
    return wd_set(in[0], in[count > 1 ? 1 : 0], in[count > 2 ? 2 : 0], in[count > 3 ? 3 : 0]);
}

/* One column of four rows that are `width` doubles long. */
DV_INLINE wd wd_load_column(const double *in, size_t width)
{
    return wd_set(in[0], in[width], in[2 * width], in[3 * width]);
}

DV_INLINE void wd_store_column(double *out, size_t width, wd a)
{
    double lanes[WD_LANES];
    wd_store(lanes, a);
    for (size_t i = 0; i < WD_LANES; i++)
        out[i * width] = lanes[i];
}

/* Lane 0. Set-up code splats its one value, runs the wide code and takes this. */
DV_INLINE double wd_first(wd a)
{
    double lanes[WD_LANES];
    wd_store(lanes, a);
    return lanes[0];
}

DV_INLINE double wd_sum_lanes(wd a)
{
    double lanes[WD_LANES];
    wd_store(lanes, a);
    return (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]);
}

#endif
