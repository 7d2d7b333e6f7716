/* The wide types on AVX2. See baseline.h for what each operation means. */
#pragma once

#include "simd/lattice.h"

#include <immintrin.h>

enum { WD_LANES = 4, WF_LANES = 8 };
enum { WF_CHOICES = 8, WD_PACKS_AT_ONCE = true };

typedef __m256d wd;
typedef __m256d wm;
typedef __m256 wf;
typedef __m256 wb;
typedef __m256i wi;
typedef __m256i wn;

/* Doubles */

DV_INLINE wd wd_splat(double a) { return _mm256_set1_pd(a); }
DV_INLINE wd wd_load(const double *in) { return _mm256_loadu_pd(in); }
DV_INLINE wd wd_load_floats(const float *in) { return _mm256_cvtps_pd(_mm_loadu_ps(in)); }
DV_INLINE void wd_store(double *out, wd a) { _mm256_storeu_pd(out, a); }

DV_INLINE wd wd_load_rows(const double *in, size_t width, const size_t rows[WD_LANES])
{
    return _mm256_setr_pd(in[rows[0] * width], in[rows[1] * width], in[rows[2] * width],
                          in[rows[3] * width]);
}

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

/* 64-bit integers */

DV_INLINE wn wn_splat(uint64_t a) { return _mm256_set1_epi64x((long long)a); }
DV_INLINE wd wd_from_bits(wn a) { return _mm256_castsi256_pd(a); }
DV_INLINE wn wn_load(const void *in) { return _mm256_loadu_si256(in); }
DV_INLINE wn wn_add(wn a, wn b) { return _mm256_add_epi64(a, b); }
DV_INLINE wn wn_xor(wn a, wn b) { return _mm256_xor_si256(a, b); }
DV_INLINE wn wn_shift_right(wn a, int bits) { return _mm256_srli_epi64(a, bits); }

/* From three products of halves. */
DV_INLINE wn wn_mul(wn a, uint64_t b)
{
    wn crossed = wn_add(_mm256_mul_epu32(wn_shift_right(a, 32), wn_splat(b)),
                        _mm256_mul_epu32(a, wn_splat(b >> 32)));
    return wn_add(_mm256_mul_epu32(a, wn_splat(b)), _mm256_slli_epi64(crossed, 32));
}

DV_INLINE uint64_t wn_total(wn a)
{
    __m128i pair = _mm_add_epi64(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1));
    return (uint64_t)_mm_cvtsi128_si64(pair) + (uint64_t)_mm_extract_epi64(pair, 1);
}

/* A true lane is -1. */
DV_INLINE wn wn_count(wn a, wm m) { return _mm256_sub_epi64(a, _mm256_castpd_si256(m)); }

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

DV_INLINE wb wf_less(wf a, wf b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
DV_INLINE wb wf_not_less(wf a, wf b) { return _mm256_cmp_ps(a, b, _CMP_NLT_UQ); }
DV_INLINE wb wb_and(wb a, wb b) { return _mm256_and_ps(a, b); }
DV_INLINE wb wb_clear(wb a, wb b) { return _mm256_andnot_ps(b, a); }
DV_INLINE unsigned wb_bits(wb a) { return (unsigned)_mm256_movemask_ps(a); }
DV_INLINE wf wf_select(wb m, wf yes, wf no) { return _mm256_blendv_ps(no, yes, m); }
DV_INLINE wf wf_sub_if(wb m, wf a, wf b) { return wf_sub(a, _mm256_and_ps(m, b)); }

/* The blend reads only the top bit. */
DV_INLINE wf wf_select_by_bit(wi a, int bit, wf yes, wf no)
{
    return _mm256_blendv_ps(no, yes, _mm256_castsi256_ps(_mm256_slli_epi32(a, 31 - bit)));
}

DV_INLINE wf wf_flip(wf a, wi top)
{
    return _mm256_xor_ps(a, _mm256_and_ps(_mm256_castsi256_ps(top), wf_splat(-0.0f)));
}

DV_INLINE wf wf_keep(wi mask, wf a) { return _mm256_and_ps(_mm256_castsi256_ps(mask), a); }
DV_INLINE wf wf_from_signed(wi a) { return _mm256_cvtepi32_ps(a); }

DV_INLINE wf wf_pick(const float *choices, wi index)
{
    return _mm256_permutevar8x32_ps(wf_load(choices), index);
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
DV_INLINE wi wi_sub_if(wb m, wi a, wi b)
{
    return wi_sub(a, _mm256_and_si256(_mm256_castps_si256(m), b));
}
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

DV_INLINE void wd_load_pairs(wd *x, wd *y, const double *in, size_t width,
                             const size_t rows[WD_LANES])
{
    wd even = load_halves(in + rows[0] * width, in + rows[2] * width);
    wd odd = load_halves(in + rows[1] * width, in + rows[3] * width);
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

DV_INLINE wd wd_thrice(wd a, int part)
{
    if (part == 1)
        return _mm256_permute4x64_pd(a, 0xA5);
    return part == 0 ? _mm256_permute4x64_pd(a, 0x40) : _mm256_permute4x64_pd(a, 0xFE);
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

/* For each byte, the numbers of its set bits as hexadecimal digits. */
// clang-format off
static const uint32_t SET_BITS[256] = {
           0x0,        0x0,        0x1,       0x10,        0x2,       0x20,       0x21,      0x210,
           0x3,       0x30,       0x31,      0x310,       0x32,      0x320,      0x321,     0x3210,
           0x4,       0x40,       0x41,      0x410,       0x42,      0x420,      0x421,     0x4210,
          0x43,      0x430,      0x431,     0x4310,      0x432,     0x4320,     0x4321,    0x43210,
           0x5,       0x50,       0x51,      0x510,       0x52,      0x520,      0x521,     0x5210,
          0x53,      0x530,      0x531,     0x5310,      0x532,     0x5320,     0x5321,    0x53210,
          0x54,      0x540,      0x541,     0x5410,      0x542,     0x5420,     0x5421,    0x54210,
         0x543,     0x5430,     0x5431,    0x54310,     0x5432,    0x54320,    0x54321,   0x543210,
           0x6,       0x60,       0x61,      0x610,       0x62,      0x620,      0x621,     0x6210,
          0x63,      0x630,      0x631,     0x6310,      0x632,     0x6320,     0x6321,    0x63210,
          0x64,      0x640,      0x641,     0x6410,      0x642,     0x6420,     0x6421,    0x64210,
         0x643,     0x6430,     0x6431,    0x64310,     0x6432,    0x64320,    0x64321,   0x643210,
          0x65,      0x650,      0x651,     0x6510,      0x652,     0x6520,     0x6521,    0x65210,
         0x653,     0x6530,     0x6531,    0x65310,     0x6532,    0x65320,    0x65321,   0x653210,
         0x654,     0x6540,     0x6541,    0x65410,     0x6542,    0x65420,    0x65421,   0x654210,
        0x6543,    0x65430,    0x65431,   0x654310,    0x65432,   0x654320,   0x654321,  0x6543210,
           0x7,       0x70,       0x71,      0x710,       0x72,      0x720,      0x721,     0x7210,
          0x73,      0x730,      0x731,     0x7310,      0x732,     0x7320,     0x7321,    0x73210,
          0x74,      0x740,      0x741,     0x7410,      0x742,     0x7420,     0x7421,    0x74210,
         0x743,     0x7430,     0x7431,    0x74310,     0x7432,    0x74320,    0x74321,   0x743210,
          0x75,      0x750,      0x751,     0x7510,      0x752,     0x7520,     0x7521,    0x75210,
         0x753,     0x7530,     0x7531,    0x75310,     0x7532,    0x75320,    0x75321,   0x753210,
         0x754,     0x7540,     0x7541,    0x75410,     0x7542,    0x75420,    0x75421,   0x754210,
        0x7543,    0x75430,    0x75431,   0x754310,    0x75432,   0x754320,   0x754321,  0x7543210,
          0x76,      0x760,      0x761,     0x7610,      0x762,     0x7620,     0x7621,    0x76210,
         0x763,     0x7630,     0x7631,    0x76310,     0x7632,    0x76320,    0x76321,   0x763210,
         0x764,     0x7640,     0x7641,    0x76410,     0x7642,    0x76420,    0x76421,   0x764210,
        0x7643,    0x76430,    0x76431,   0x764310,    0x76432,   0x764320,   0x764321,  0x7643210,
         0x765,     0x7650,     0x7651,    0x76510,     0x7652,    0x76520,    0x76521,   0x765210,
        0x7653,    0x76530,    0x76531,   0x765310,    0x76532,   0x765320,   0x765321,  0x7653210,
        0x7654,    0x76540,    0x76541,   0x765410,    0x76542,   0x765420,   0x765421,  0x7654210,
       0x76543,   0x765430,   0x765431,  0x7654310,   0x765432,  0x7654320,  0x7654321, 0x76543210,
};
// clang-format on

/* Lane k is picked by digit k, as the permutation ignores the higher ones. */
DV_INLINE wi packing_order(unsigned bits)
{
    return _mm256_srlv_epi32(wi_splat(SET_BITS[bits]),
                             _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
}

DV_INLINE size_t wf_store_packed(float *out, wf a, unsigned bits)
{
    wf_store(out, _mm256_permutevar8x32_ps(a, packing_order(bits)));
    return (size_t)_mm_popcnt_u64(bits);
}

DV_INLINE size_t wi_store_packed(uint32_t *out, wi a, unsigned bits)
{
    wi_store(out, _mm256_permutevar8x32_epi32(a, packing_order(bits)));
    return (size_t)_mm_popcnt_u64(bits);
}

DV_INLINE void wi_look_up_2d(uint32_t *cells, const dv_lattice *lattice)
{
    dv_load_edges_2d(cells, WF_LANES, lattice);
}

DV_INLINE void wi_look_up_3d(uint32_t *cells, const dv_lattice *lattice)
{
    dv_load_edges_3d(cells, WF_LANES, lattice);
}
