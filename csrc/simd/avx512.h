/* The wide types on AVX-512 F, DQ, BW and VL. See baseline.h for what each operation means. */
#pragma once

#include "simd/lattice.h"

#include <immintrin.h>

enum { WD_LANES = 8, WF_LANES = 16 };
enum { WF_CHOICES = 16, WD_PACKS_AT_ONCE = true };

typedef __m512d wd;
typedef __mmask8 wm;
typedef __m512 wf;
typedef __mmask16 wb;
typedef __m512i wi;
typedef __m512i wn;

DV_INLINE wi bits_of(wd a) { return _mm512_castpd_si512(a); }
DV_INLINE wd wd_from_bits(wn a) { return _mm512_castsi512_pd(a); }

enum { ROUND_DOWN = _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC };

/* Doubles */

DV_INLINE wd wd_splat(double a) { return _mm512_set1_pd(a); }
DV_INLINE wd wd_load(const double *in) { return _mm512_loadu_pd(in); }
DV_INLINE wd wd_load_floats(const float *in) { return _mm512_cvtps_pd(_mm256_loadu_ps(in)); }
DV_INLINE void wd_store(double *out, wd a) { _mm512_storeu_pd(out, a); }

/* Plain loads beat the gather instruction. */
DV_INLINE wd wd_load_rows(const double *in, size_t width, const size_t rows[WD_LANES])
{
    return _mm512_setr_pd(in[rows[0] * width], in[rows[1] * width], in[rows[2] * width],
                          in[rows[3] * width], in[rows[4] * width], in[rows[5] * width],
                          in[rows[6] * width], in[rows[7] * width]);
}

DV_INLINE wd wd_add(wd a, wd b) { return _mm512_add_pd(a, b); }
DV_INLINE wd wd_sub(wd a, wd b) { return _mm512_sub_pd(a, b); }
DV_INLINE wd wd_mul(wd a, wd b) { return _mm512_mul_pd(a, b); }
DV_INLINE wd wd_div(wd a, wd b) { return _mm512_div_pd(a, b); }
DV_INLINE wd wd_sqrt(wd a) { return _mm512_sqrt_pd(a); }
DV_INLINE wd wd_floor(wd a) { return _mm512_roundscale_pd(a, ROUND_DOWN); }
DV_INLINE wd wd_round_to_float(wd a) { return _mm512_cvtps_pd(_mm512_cvtpd_ps(a)); }
DV_INLINE wd wd_min(wd a, wd b) { return _mm512_min_pd(a, b); }
DV_INLINE wd wd_max(wd a, wd b) { return _mm512_max_pd(a, b); }

DV_INLINE wd wd_and(wd a, wd b) { return _mm512_and_pd(a, b); }
DV_INLINE wd wd_xor(wd a, wd b) { return _mm512_xor_pd(a, b); }
DV_INLINE wd wd_clear_bits(wd a, wd b) { return _mm512_andnot_pd(b, a); }

DV_INLINE wd wd_shift_left(wd a, int bits)
{
    return wd_from_bits(_mm512_slli_epi64(bits_of(a), (unsigned)bits));
}

DV_INLINE wd wd_shift_right(wd a, int bits)
{
    return wd_from_bits(_mm512_srli_epi64(bits_of(a), (unsigned)bits));
}

/* Masks */

DV_INLINE wm wd_less(wd a, wd b) { return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ); }
DV_INLINE wm wd_less_equal(wd a, wd b) { return _mm512_cmp_pd_mask(a, b, _CMP_LE_OQ); }
DV_INLINE wm wd_not_less(wd a, wd b) { return _mm512_cmp_pd_mask(a, b, _CMP_NLT_UQ); }
DV_INLINE wm wd_equal(wd a, wd b) { return _mm512_cmp_pd_mask(a, b, _CMP_EQ_OQ); }

/* As a plain `&`, this folds into the comparison that made b. */
DV_INLINE wm wm_and(wm a, wm b) { return a & b; }
DV_INLINE wm wm_or(wm a, wm b) { return _kor_mask8(a, b); }
DV_INLINE wm wm_clear(wm a, wm b) { return _kandn_mask8(b, a); }
DV_INLINE unsigned wm_bits(wm a) { return a; }

DV_INLINE wd wd_select(wm m, wd yes, wd no) { return _mm512_mask_blend_pd(m, no, yes); }
DV_INLINE wd wd_keep(wm m, wd a) { return _mm512_maskz_mov_pd(m, a); }
DV_INLINE wd wd_drop(wm m, wd a) { return wd_select(m, _mm512_setzero_pd(), a); }

/* 64-bit integers */

DV_INLINE wn wn_splat(uint64_t a) { return _mm512_set1_epi64((long long)a); }
DV_INLINE wn wn_load(const void *in) { return _mm512_loadu_si512(in); }
DV_INLINE wn wn_add(wn a, wn b) { return _mm512_add_epi64(a, b); }
DV_INLINE wn wn_mul(wn a, uint64_t b) { return _mm512_mullo_epi64(a, wn_splat(b)); }
DV_INLINE wn wn_xor(wn a, wn b) { return _mm512_xor_si512(a, b); }
DV_INLINE wn wn_shift_right(wn a, int bits) { return _mm512_srli_epi64(a, (unsigned)bits); }
DV_INLINE wn wn_count(wn a, wm m) { return _mm512_mask_add_epi64(a, m, a, wn_splat(1)); }

/* The intrinsic for this adds signed numbers, which must not overflow. */
DV_INLINE uint64_t wn_total(wn a)
{
    __m256i four = _mm256_add_epi64(_mm512_castsi512_si256(a), _mm512_extracti64x4_epi64(a, 1));
    __m128i pair = _mm_add_epi64(_mm256_castsi256_si128(four), _mm256_extracti128_si256(four, 1));
    return (uint64_t)_mm_cvtsi128_si64(pair) + (uint64_t)_mm_extract_epi64(pair, 1);
}

/* Floats */

DV_INLINE wf wf_splat(float a) { return _mm512_set1_ps(a); }
DV_INLINE wf wf_load(const float *in) { return _mm512_loadu_ps(in); }
DV_INLINE void wf_store(float *out, wf a) { _mm512_storeu_ps(out, a); }

DV_INLINE wf wf_narrow(wd low, wd high)
{
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm512_cvtpd_ps(low)), _mm512_cvtpd_ps(high),
                              1);
}

DV_INLINE wf wf_add(wf a, wf b) { return _mm512_add_ps(a, b); }
DV_INLINE wf wf_sub(wf a, wf b) { return _mm512_sub_ps(a, b); }
DV_INLINE wf wf_mul(wf a, wf b) { return _mm512_mul_ps(a, b); }
DV_INLINE wf wf_div(wf a, wf b) { return _mm512_div_ps(a, b); }
DV_INLINE wf wf_sqrt(wf a) { return _mm512_sqrt_ps(a); }
DV_INLINE wf wf_min(wf a, wf b) { return _mm512_min_ps(a, b); }
DV_INLINE wf wf_max(wf a, wf b) { return _mm512_max_ps(a, b); }
DV_INLINE wf wf_floor(wf a) { return _mm512_roundscale_ps(a, ROUND_DOWN); }

DV_INLINE wb wf_less(wf a, wf b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
DV_INLINE wb wf_not_less(wf a, wf b) { return _mm512_cmp_ps_mask(a, b, _CMP_NLT_UQ); }
DV_INLINE wb wb_and(wb a, wb b) { return a & b; }
DV_INLINE wb wb_clear(wb a, wb b) { return _kandn_mask16(b, a); }
DV_INLINE unsigned wb_bits(wb a) { return a; }
DV_INLINE wf wf_select(wb m, wf yes, wf no) { return _mm512_mask_blend_ps(m, no, yes); }
DV_INLINE wf wf_sub_if(wb m, wf a, wf b) { return _mm512_mask_sub_ps(a, m, a, b); }

DV_INLINE wf wf_select_by_bit(wi a, int bit, wf yes, wf no)
{
    return wf_select(_mm512_test_epi32_mask(a, _mm512_set1_epi32((int)(1u << bit))), yes, no);
}

DV_INLINE wf wf_flip(wf a, wi top)
{
    enum { FIRST_XOR_BOTH_OTHERS = 0x78 };
    return _mm512_castsi512_ps(_mm512_ternarylogic_epi32(
        _mm512_castps_si512(a), top, _mm512_set1_epi32(INT32_MIN), FIRST_XOR_BOTH_OTHERS));
}

DV_INLINE wf wf_keep(wi mask, wf a) { return _mm512_and_ps(_mm512_castsi512_ps(mask), a); }
DV_INLINE wf wf_from_signed(wi a) { return _mm512_cvtepi32_ps(a); }

DV_INLINE wf wf_pick(const float *choices, wi index)
{
    return _mm512_permutexvar_ps(index, wf_load(choices));
}

/* Integers */

DV_INLINE wi wi_splat(uint32_t a) { return _mm512_set1_epi32((int)a); }
DV_INLINE wi wi_load(const uint32_t *in) { return _mm512_loadu_si512(in); }
DV_INLINE void wi_store(uint32_t *out, wi a) { _mm512_storeu_si512(out, a); }
DV_INLINE unsigned wi_top_bits(wi a) { return _mm512_movepi32_mask(a); }
DV_INLINE wi wi_add(wi a, wi b) { return _mm512_add_epi32(a, b); }
DV_INLINE wi wi_sub(wi a, wi b) { return _mm512_sub_epi32(a, b); }
DV_INLINE wi wi_sub_if(wb m, wi a, wi b) { return _mm512_mask_sub_epi32(a, m, a, b); }
DV_INLINE wi wi_mul(wi a, wi b) { return _mm512_mullo_epi32(a, b); }
DV_INLINE wi wi_and(wi a, wi b) { return _mm512_and_si512(a, b); }
DV_INLINE wi wi_or(wi a, wi b) { return _mm512_or_si512(a, b); }
DV_INLINE wi wi_xor(wi a, wi b) { return _mm512_xor_si512(a, b); }
DV_INLINE wi wi_clear(wi a, wi b) { return _mm512_andnot_si512(b, a); }
DV_INLINE wi wi_shift_right(wi a, int bits) { return _mm512_srli_epi32(a, (unsigned)bits); }
DV_INLINE wi wi_shift_left(wi a, int bits) { return _mm512_slli_epi32(a, (unsigned)bits); }

DV_INLINE wi wi_squared_distance(wi a, wi b)
{
    wi way = _mm512_sub_epi16(a, b);
    return _mm512_madd_epi16(way, way);
}

/* Out of range, the conversion gives 2^31, whose low byte is the 0 we want. */
DV_INLINE wi wi_low_byte(wf a) { return wi_and(_mm512_cvttps_epi32(a), wi_splat(255)); }

DV_INLINE wi wi_low_words(wd low, wd high)
{
    wi evens = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    return _mm512_permutex2var_epi32(bits_of(low), evens, bits_of(high));
}

DV_INLINE wi wi_high_words(wd low, wd high)
{
    wi odds = _mm512_setr_epi32(1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31);
    return _mm512_permutex2var_epi32(bits_of(low), odds, bits_of(high));
}

/* Rows */

/* Lanes 0 to 7 are those of a, and 8 to 15 those of b. */
DV_INLINE wd from_both(wd a, wd b, wi lanes) { return _mm512_permutex2var_pd(a, lanes, b); }

DV_INLINE void wd_load2(wd *x, wd *y, const double *in)
{
    wd a = wd_load(in), b = wd_load(in + 8);
    *x = from_both(a, b, _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14));
    *y = from_both(a, b, _mm512_setr_epi64(1, 3, 5, 7, 9, 11, 13, 15));
}

/* Rows 0, 2, 4 and 6 of `rows`. Inserting from memory spares the port that shuffles. */
DV_INLINE wd load_quarters(const double *in, size_t width, const size_t *rows)
{
    wd a = _mm512_castpd128_pd512(_mm_loadu_pd(in + rows[0] * width));
    a = _mm512_insertf64x2(a, _mm_loadu_pd(in + rows[2] * width), 1);
    a = _mm512_insertf64x2(a, _mm_loadu_pd(in + rows[4] * width), 2);
    return _mm512_insertf64x2(a, _mm_loadu_pd(in + rows[6] * width), 3);
}

DV_INLINE void wd_load_pairs(wd *x, wd *y, const double *in, size_t width,
                             const size_t rows[WD_LANES])
{
    wd even = load_quarters(in, width, rows), odd = load_quarters(in, width, rows + 1);
    *x = _mm512_unpacklo_pd(even, odd);
    *y = _mm512_unpackhi_pd(even, odd);
}

DV_INLINE void wd_store2(double *out, wd x, wd y)
{
    wd_store(out, from_both(x, y, _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11)));
    wd_store(out + 8, from_both(x, y, _mm512_setr_epi64(4, 12, 5, 13, 6, 14, 7, 15)));
}

/* Eight is no multiple of three, so a column's numbers lie in different lanes of the three
 * registers. Blends, which are cheaper than permutes, can therefore merge them. */
enum { LANES_0_3_6 = 0x49, LANES_1_4_7 = 0x92, LANES_2_5 = 0x24 };

DV_INLINE void wd_load3(wd *x, wd *y, wd *z, const double *in)
{
    wd a = wd_load(in), b = wd_load(in + 8), c = wd_load(in + 16);
    *x = from_both(wd_select(LANES_1_4_7, b, a), c, _mm512_setr_epi64(0, 3, 6, 1, 4, 7, 10, 13));
    *y = from_both(wd_select(LANES_2_5, b, a), c, _mm512_setr_epi64(1, 4, 7, 2, 5, 8, 11, 14));
    *z = from_both(wd_select(LANES_0_3_6, b, a), c, _mm512_setr_epi64(2, 5, 0, 3, 6, 9, 12, 15));
}

DV_INLINE void wd_store3(double *out, wd x, wd y, wd z)
{
    wd first = from_both(x, y, _mm512_setr_epi64(0, 8, 5, 1, 9, 13, 2, 10));
    wd second = from_both(x, y, _mm512_setr_epi64(0, 3, 11, 0, 4, 12, 0, 5));
    wd third = from_both(x, y, _mm512_setr_epi64(13, 0, 6, 14, 0, 7, 15, 0));
    z = _mm512_permutexvar_pd(_mm512_setr_epi64(2, 5, 0, 3, 6, 1, 4, 7), z);
    wd_store(out, wd_select(LANES_2_5, z, first));
    wd_store(out + 8, wd_select(LANES_0_3_6, z, second));
    wd_store(out + 16, wd_select(LANES_1_4_7, z, third));
}

DV_INLINE wd wd_thrice(wd a, int part)
{
    static const uint64_t lanes[3][8] = {
        {0, 0, 0, 1, 1, 1, 2, 2}, {2, 3, 3, 3, 4, 4, 4, 5}, {5, 5, 6, 6, 6, 7, 7, 7}};
    return _mm512_permutexvar_pd(wn_load(lanes[part]), a);
}

DV_INLINE wd low_halves(wd a, wd b) { return _mm512_shuffle_f64x2(a, b, 0x44); }
DV_INLINE wd high_halves(wd a, wd b) { return _mm512_shuffle_f64x2(a, b, 0xEE); }

/* Of a table of four by four in two registers, the first and the last half of its transpose. */
DV_INLINE wd first_columns(wd a, wd b)
{
    return from_both(a, b, _mm512_setr_epi64(0, 4, 8, 12, 1, 5, 9, 13));
}

DV_INLINE wd last_columns(wd a, wd b)
{
    return from_both(a, b, _mm512_setr_epi64(2, 6, 10, 14, 3, 7, 11, 15));
}

DV_INLINE void wd_load4(wd *x, wd *y, wd *z, wd *w, const double *in)
{
    wd a = wd_load(in), b = wd_load(in + 8), c = wd_load(in + 16), d = wd_load(in + 24);
    wd xy_low = first_columns(a, b), xy_high = first_columns(c, d);
    wd zw_low = last_columns(a, b), zw_high = last_columns(c, d);
    *x = low_halves(xy_low, xy_high);
    *y = high_halves(xy_low, xy_high);
    *z = low_halves(zw_low, zw_high);
    *w = high_halves(zw_low, zw_high);
}

DV_INLINE void wd_store4(double *out, wd x, wd y, wd z, wd w)
{
    wd xy_low = low_halves(x, y), xy_high = high_halves(x, y);
    wd zw_low = low_halves(z, w), zw_high = high_halves(z, w);
    wd_store(out, first_columns(xy_low, zw_low));
    wd_store(out + 8, last_columns(xy_low, zw_low));
    wd_store(out + 16, first_columns(xy_high, zw_high));
    wd_store(out + 24, last_columns(xy_high, zw_high));
}

/* Added to 1.5 * 2^52, a number is rounded, and lies in the low word as an integer. */
DV_INLINE void wd_store2_int32(int32_t *out, wd x, wd y)
{
    wi low = bits_of(wd_add(x, wd_splat(0x1.8p52))), high = bits_of(wd_add(y, wd_splat(0x1.8p52)));
    _mm512_storeu_si512(out, _mm512_mask_shuffle_epi32(low, 0xAAAA, high, _MM_PERM_CCAA));
}

/* Compressing straight to memory is slower. */
DV_INLINE size_t wd_store_packed(double *out, wd a, unsigned bits)
{
    wd_store(out, _mm512_mask_compress_pd(a, (__mmask8)bits, a));
    return (size_t)_mm_popcnt_u64(bits);
}

DV_INLINE size_t wf_store_packed(float *out, wf a, unsigned bits)
{
    wf_store(out, _mm512_mask_compress_ps(a, (__mmask16)bits, a));
    return (size_t)_mm_popcnt_u64(bits);
}

DV_INLINE size_t wi_store_packed(uint32_t *out, wi a, unsigned bits)
{
    wi_store(out, _mm512_mask_compress_epi32(a, (__mmask16)bits, a));
    return (size_t)_mm_popcnt_u64(bits);
}

/* Look-ups. With VBMI, a table of 256 bytes fits four registers, and two permutes and a blend read
 * 64 of them. Not every processor has it, so only these functions are compiled for it, and they are
 * never inlined. */

#if defined(__GNUC__) || defined(__clang__)
#define WITH_VBMI __attribute__((target("avx512f,avx512dq,avx512bw,avx512vl,avx512vbmi,popcnt")))
#else
#define WITH_VBMI
#endif

WITH_VBMI DV_INLINE wi bytes_at(const uint8_t table[256], wi index)
{
    wi low =
        _mm512_permutex2var_epi8(_mm512_loadu_si512(table), index, _mm512_loadu_si512(table + 64));
    wi high = _mm512_permutex2var_epi8(_mm512_loadu_si512(table + 128), index,
                                       _mm512_loadu_si512(table + 192));
    return _mm512_mask_blend_epi8(_mm512_movepi8_mask(index), low, high);
}

/* `sums` plus byte k of each cell, in all four bytes of its lane. */
DV_INLINE wi add_coordinate(wi sums, const uint32_t *cells, int k)
{
    int first = k * 0x01010101;
    wi places =
        _mm512_set4_epi32(first + 0x0C0C0C0C, first + 0x08080808, first + 0x04040404, first);
    return _mm512_add_epi8(sums, _mm512_shuffle_epi8(wi_load(cells), places));
}

WITH_VBMI DV_OUT_OF_LINE void permute_edges_2d(uint32_t *cells, const dv_lattice *lattice)
{
    wi hashes = bytes_at(lattice->permutation, add_coordinate(wi_splat(0x00010000), cells, 2));
    wi edges = bytes_at(lattice->edges_2d, add_coordinate(hashes, cells, 1));
    wi_store(cells, wi_and(edges, wi_splat(0xFFFF0000)));
}

WITH_VBMI DV_OUT_OF_LINE void permute_edges_3d(uint32_t *cells, const dv_lattice *lattice)
{
    wi hashes = bytes_at(lattice->permutation, add_coordinate(wi_splat(0x00000101), cells, 2));
    hashes = _mm512_add_epi8(hashes, add_coordinate(wi_splat(0x00010001), cells, 1));
    hashes = bytes_at(lattice->permutation, hashes);
    wi_store(cells, bytes_at(lattice->edges_3d, add_coordinate(hashes, cells, 0)));
}

#undef WITH_VBMI

DV_INLINE void wi_look_up_2d(uint32_t *cells, const dv_lattice *lattice)
{
    if (lattice->has_vbmi)
        permute_edges_2d(cells, lattice);
    else
        dv_load_edges_2d(cells, WF_LANES, lattice);
}

DV_INLINE void wi_look_up_3d(uint32_t *cells, const dv_lattice *lattice)
{
    if (lattice->has_vbmi)
        permute_edges_3d(cells, lattice);
    else
        dv_load_edges_3d(cells, WF_LANES, lattice);
}
