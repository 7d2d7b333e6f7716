/* The wide types on AVX2. See baseline.h for what each operation means. */
#pragma once

#include <immintrin.h>

typedef __m256d wd;
typedef __m256d wm;
typedef __m256 wf;
typedef __m256i wi;
typedef __m256i wn;

/* Doubles */

DV_INLINE wd wd_set(double a, double b, double c, double d) { return _mm256_setr_pd(a, b, c, d); }
DV_INLINE wd wd_splat(double a) { return _mm256_set1_pd(a); }
DV_INLINE wd wd_load(const double *in) { return _mm256_loadu_pd(in); }
DV_INLINE wd wd_load_floats(const float *in) { return _mm256_cvtps_pd(_mm_loadu_ps(in)); }
DV_INLINE void wd_store(double *out, wd a) { _mm256_storeu_pd(out, a); }

DV_INLINE wd wd_add(wd a, wd b) { return _mm256_add_pd(a, b); }
DV_INLINE wd wd_sub(wd a, wd b) { return _mm256_sub_pd(a, b); }
DV_INLINE wd wd_mul(wd a, wd b) { return _mm256_mul_pd(a, b); }
DV_INLINE wd wd_div(wd a, wd b) { return _mm256_div_pd(a, b); }
DV_INLINE wd wd_sqrt(wd a) { return _mm256_sqrt_pd(a); }
DV_INLINE wd wd_floor(wd a) { return _mm256_floor_pd(a); }
DV_INLINE wd wd_round_to_float(wd a) { return _mm256_cvtps_pd(_mm256_cvtpd_ps(a)); }
DV_INLINE wd wd_min(wd a, wd b) { return _mm256_min_pd(a, b); }
DV_INLINE wd wd_max(wd a, wd b) { return _mm256_max_pd(a, b); }

DV_INLINE wd wd_and(wd a, wd b) { return _mm256_and_pd(a, b); }
DV_INLINE wd wd_xor(wd a, wd b) { return _mm256_xor_pd(a, b); }
DV_INLINE wd wd_clear_bits(wd a, wd b) { return _mm256_andnot_pd(b, a); }

DV_INLINE wd wd_shift_left(wd a, int bits)
{
    return _mm256_castsi256_pd(_mm256_slli_epi64(_mm256_castpd_si256(a), bits));
}

DV_INLINE wd wd_shift_right(wd a, int bits)
{
    return _mm256_castsi256_pd(_mm256_srli_epi64(_mm256_castpd_si256(a), bits));
}

/* Masks */

DV_INLINE wm wd_less(wd a, wd b) { return _mm256_cmp_pd(a, b, _CMP_LT_OQ); }
DV_INLINE wm wd_less_equal(wd a, wd b) { return _mm256_cmp_pd(a, b, _CMP_LE_OQ); }
DV_INLINE wm wd_not_less(wd a, wd b) { return _mm256_cmp_pd(a, b, _CMP_NLT_UQ); }
DV_INLINE wm wd_equal(wd a, wd b) { return _mm256_cmp_pd(a, b, _CMP_EQ_OQ); }

DV_INLINE wm wm_and(wm a, wm b) { return _mm256_and_pd(a, b); }
DV_INLINE wm wm_or(wm a, wm b) { return _mm256_or_pd(a, b); }
DV_INLINE wm wm_clear(wm a, wm b) { return _mm256_andnot_pd(b, a); }
DV_INLINE unsigned wm_bits(wm a) { return (unsigned)_mm256_movemask_pd(a); }

DV_INLINE wd wd_select(wm m, wd yes, wd no) { return _mm256_blendv_pd(no, yes, m); }
DV_INLINE wd wd_keep(wm m, wd a) { return _mm256_and_pd(m, a); }
DV_INLINE wd wd_drop(wm m, wd a) { return _mm256_andnot_pd(m, a); }

/* Counts. A true lane is -1. */

DV_INLINE wn wn_zero(void) { return _mm256_setzero_si256(); }
DV_INLINE wn wn_add(wn a, wm m) { return _mm256_sub_epi64(a, _mm256_castpd_si256(m)); }

DV_INLINE size_t wn_total(wn a)
{
    __m128i pair = _mm_add_epi64(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1));
    return (size_t)(_mm_cvtsi128_si64(pair) + _mm_extract_epi64(pair, 1));
}

/* Floats */

DV_INLINE wf wf_splat(float a) { return _mm256_set1_ps(a); }
DV_INLINE wf wf_load(const float *in) { return _mm256_loadu_ps(in); }
DV_INLINE void wf_store(float *out, wf a) { _mm256_storeu_ps(out, a); }

DV_INLINE wf wf_narrow(wd low, wd high)
{
    return _mm256_setr_m128(_mm256_cvtpd_ps(low), _mm256_cvtpd_ps(high));
}

DV_INLINE wf wf_add(wf a, wf b) { return _mm256_add_ps(a, b); }
DV_INLINE wf wf_sub(wf a, wf b) { return _mm256_sub_ps(a, b); }
DV_INLINE wf wf_mul(wf a, wf b) { return _mm256_mul_ps(a, b); }
DV_INLINE wf wf_div(wf a, wf b) { return _mm256_div_ps(a, b); }
DV_INLINE wf wf_sqrt(wf a) { return _mm256_sqrt_ps(a); }
DV_INLINE wf wf_min(wf a, wf b) { return _mm256_min_ps(a, b); }
DV_INLINE wf wf_max(wf a, wf b) { return _mm256_max_ps(a, b); }
DV_INLINE wf wf_floor(wf a) { return _mm256_floor_ps(a); }

DV_INLINE wi wf_not_less(wf a, wf b)
{
    return _mm256_castps_si256(_mm256_cmp_ps(a, b, _CMP_NLT_UQ));
}

DV_INLINE wf wf_select(wi top, wf yes, wf no)
{
    return _mm256_blendv_ps(no, yes, _mm256_castsi256_ps(top));
}

DV_INLINE wf wf_flip(wf a, wi top)
{
    return _mm256_xor_ps(a, _mm256_and_ps(_mm256_castsi256_ps(top), wf_splat(-0.0f)));
}

DV_INLINE wf wf_keep(wi mask, wf a) { return _mm256_and_ps(_mm256_castsi256_ps(mask), a); }
DV_INLINE wf wf_from_signed(wi a) { return _mm256_cvtepi32_ps(a); }

DV_INLINE wf wf_pick(const float *eight, wi index)
{
    return _mm256_permutevar8x32_ps(wf_load(eight), index);
}

/* Integers */

/* Out of range, the conversion gives 2^31, whose low byte is the 0 we want. */
DV_INLINE wi wi_low_byte(wf a)
{
    return _mm256_and_si256(_mm256_cvttps_epi32(a), _mm256_set1_epi32(255));
}

DV_INLINE wi wi_low_words(wd low, wd high)
{
    wf words = _mm256_shuffle_ps(_mm256_castpd_ps(low), _mm256_castpd_ps(high), 0x88);
    return _mm256_permute4x64_epi64(_mm256_castps_si256(words), 0xD8);
}

DV_INLINE wi wi_high_words(wd low, wd high)
{
    wf words = _mm256_shuffle_ps(_mm256_castpd_ps(low), _mm256_castpd_ps(high), 0xDD);
    return _mm256_permute4x64_epi64(_mm256_castps_si256(words), 0xD8);
}

DV_INLINE wi wi_splat(uint32_t a) { return _mm256_set1_epi32((int)a); }
DV_INLINE wi wi_load(const uint32_t *in) { return _mm256_loadu_si256((const wi *)in); }
DV_INLINE void wi_store(uint32_t *out, wi a) { _mm256_storeu_si256((wi *)out, a); }
DV_INLINE unsigned wi_top_bits(wi a)
{
    return (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(a));
}
DV_INLINE wi wi_add(wi a, wi b) { return _mm256_add_epi32(a, b); }
DV_INLINE wi wi_sub(wi a, wi b) { return _mm256_sub_epi32(a, b); }
DV_INLINE wi wi_mul(wi a, wi b) { return _mm256_mullo_epi32(a, b); }
DV_INLINE wi wi_squared_distance(wi a, wi b)
{
    wi way = _mm256_sub_epi16(a, b);
    return _mm256_madd_epi16(way, way);
}
DV_INLINE wi wi_and(wi a, wi b) { return _mm256_and_si256(a, b); }
DV_INLINE wi wi_or(wi a, wi b) { return _mm256_or_si256(a, b); }
DV_INLINE wi wi_xor(wi a, wi b) { return _mm256_xor_si256(a, b); }
DV_INLINE wi wi_clear(wi a, wi b) { return _mm256_andnot_si256(b, a); }
DV_INLINE wi wi_shift_right(wi a, int bits) { return _mm256_srli_epi32(a, bits); }
DV_INLINE wi wi_shift_left(wi a, int bits) { return _mm256_slli_epi32(a, bits); }

/* Rows. Points 0 and 1 go through the low half of each register and 2 and 3 through the high half,
 * so that no shuffle has to cross halves. */

DV_INLINE wd load_halves(const double *low, const double *high)
{
    return _mm256_insertf128_pd(_mm256_castpd128_pd256(_mm_loadu_pd(low)), _mm_loadu_pd(high), 1);
}

DV_INLINE void wd_load2(wd *x, wd *y, const double *in)
{
    wd even = load_halves(in, in + 4), odd = load_halves(in + 2, in + 6);
    *x = _mm256_unpacklo_pd(even, odd);
    *y = _mm256_unpackhi_pd(even, odd);
}

DV_INLINE void wd_load3(wd *x, wd *y, wd *z, const double *in)
{
    wd xy = load_halves(in, in + 6), zx = load_halves(in + 2, in + 8);
    wd yz = load_halves(in + 4, in + 10);
    *x = _mm256_blend_pd(xy, zx, 0xA);
    *y = _mm256_shuffle_pd(xy, yz, 0x5);
    *z = _mm256_blend_pd(zx, yz, 0xA);
}

DV_INLINE void wd_load4(wd *x, wd *y, wd *z, wd *w, const double *in)
{
    wd xy_even = load_halves(in, in + 8), xy_odd = load_halves(in + 4, in + 12);
    wd zw_even = load_halves(in + 2, in + 10), zw_odd = load_halves(in + 6, in + 14);
    *x = _mm256_unpacklo_pd(xy_even, xy_odd);
    *y = _mm256_unpackhi_pd(xy_even, xy_odd);
    *z = _mm256_unpacklo_pd(zw_even, zw_odd);
    *w = _mm256_unpackhi_pd(zw_even, zw_odd);
}

DV_INLINE void wd_store2(double *out, wd x, wd y)
{
    wd even = _mm256_unpacklo_pd(x, y), odd = _mm256_unpackhi_pd(x, y);
    wd_store(out, _mm256_permute2f128_pd(even, odd, 0x20));
    wd_store(out + 4, _mm256_permute2f128_pd(even, odd, 0x31));
}

DV_INLINE void wd_store3(double *out, wd x, wd y, wd z)
{
    wd xy = _mm256_unpacklo_pd(x, y), zx = _mm256_blend_pd(z, x, 0xA);
    wd yz = _mm256_unpackhi_pd(y, z);
    wd_store(out, _mm256_permute2f128_pd(xy, zx, 0x20));
    wd_store(out + 4, _mm256_blend_pd(yz, xy, 0xC));
    wd_store(out + 8, _mm256_permute2f128_pd(zx, yz, 0x31));
}

DV_INLINE void wd_store4(double *out, wd x, wd y, wd z, wd w)
{
    wd xy_even = _mm256_unpacklo_pd(x, y), xy_odd = _mm256_unpackhi_pd(x, y);
    wd zw_even = _mm256_unpacklo_pd(z, w), zw_odd = _mm256_unpackhi_pd(z, w);
    wd_store(out, _mm256_permute2f128_pd(xy_even, zw_even, 0x20));
    wd_store(out + 4, _mm256_permute2f128_pd(xy_odd, zw_odd, 0x20));
    wd_store(out + 8, _mm256_permute2f128_pd(xy_even, zw_even, 0x31));
    wd_store(out + 12, _mm256_permute2f128_pd(xy_odd, zw_odd, 0x31));
}

/* Added to 1.5 * 2^52, a number is rounded, and lies in the low word as an integer. */
DV_INLINE void wd_store2_int32(int32_t *out, wd x, wd y)
{
    wd low = wd_add(x, wd_splat(0x1.8p52)), high = wd_shift_left(wd_add(y, wd_splat(0x1.8p52)), 32);
    _mm256_storeu_si256(
        (wi *)out, _mm256_blend_epi32(_mm256_castpd_si256(low), _mm256_castpd_si256(high), 0xAA));
}

DV_INLINE size_t wd_store_packed(double *out, wd a, unsigned bits)
{
    static const uint32_t words[16][8] = {
        {0, 1, 0, 1, 0, 1, 0, 1}, {0, 1, 0, 1, 0, 1, 0, 1}, {2, 3, 0, 1, 0, 1, 0, 1},
        {0, 1, 2, 3, 0, 1, 0, 1}, {4, 5, 0, 1, 0, 1, 0, 1}, {0, 1, 4, 5, 0, 1, 0, 1},
        {2, 3, 4, 5, 0, 1, 0, 1}, {0, 1, 2, 3, 4, 5, 0, 1}, {6, 7, 0, 1, 0, 1, 0, 1},
        {0, 1, 6, 7, 0, 1, 0, 1}, {2, 3, 6, 7, 0, 1, 0, 1}, {0, 1, 2, 3, 6, 7, 0, 1},
        {4, 5, 6, 7, 0, 1, 0, 1}, {0, 1, 4, 5, 6, 7, 0, 1}, {2, 3, 4, 5, 6, 7, 0, 1},
        {0, 1, 2, 3, 4, 5, 6, 7},
    };
    wf packed = _mm256_permutevar8x32_ps(_mm256_castpd_ps(a), wi_load(words[bits]));
    wd_store(out, _mm256_castps_pd(packed));
    return (size_t)_mm_popcnt_u64(bits);
}

/* The numbers of the set bits of b, a byte each from the lowest up: each step moves the list up
 * by one byte for a set bit and puts that bit's number in front. */
#define LISTED(b, i, rest) ((rest) << 8 * ((b) >> (i) & 1) | (i) * ((b) >> (i) & 1))
#define LIST(b)                                                                                    \
    LISTED(b, 0,                                                                                   \
           LISTED(b, 1,                                                                            \
                  LISTED(b, 2,                                                                     \
                         LISTED(b, 3,                                                              \
                                LISTED(b, 4, LISTED(b, 5, LISTED(b, 6, LISTED(b, 7, 0ull))))))))
#define LISTS_4(b) LIST(b), LIST(b + 1), LIST(b + 2), LIST(b + 3)
#define LISTS_16(b) LISTS_4(b), LISTS_4(b + 4), LISTS_4(b + 8), LISTS_4(b + 12)
#define LISTS_64(b) LISTS_16(b), LISTS_16(b + 16), LISTS_16(b + 32), LISTS_16(b + 48)

DV_INLINE size_t wf_store_packed(float *out, wf a, unsigned bits)
{
    static const uint64_t lanes[256] = {LISTS_64(0), LISTS_64(64), LISTS_64(128), LISTS_64(192)};
    wi order = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)&lanes[bits]));
    wf_store(out, _mm256_permutevar8x32_ps(a, order));
    return (size_t)_mm_popcnt_u64(bits);
}

DV_INLINE void prefetch_line(uintptr_t address)
{
    _mm_prefetch((const char *)address, _MM_HINT_T0);
}
