/* The wide types in portable C. This file is also the definition of each operation.
 * Loads and stores need no more alignment than their elements do. */
#pragma once

#include "simd/lattice.h"

/* Build with another number to try the kernels at that width, on any machine. */
#ifndef DV_BASELINE_LANES
#define DV_BASELINE_LANES 4
#endif

enum { WD_LANES = DV_BASELINE_LANES, WF_LANES = 2 * WD_LANES };

/* What a back end is good at. Kernels may choose their way by these, but not their results. Built
 * wider, this one poses as AVX-512, so that any machine can test those ways. */
enum {
    WF_CHOICES = WD_LANES > 4 ? 16 : 8, /* the floats that wf_pick picks from */
    WD_PACKS_AT_ONCE = WD_LANES > 4,    /* wd_store_packed does not go lane by lane */
};

// clang-format off
typedef struct { double v[WD_LANES]; } wd;
typedef struct { uint64_t v[WD_LANES]; } wm; /* all ones or all zeros */
typedef struct { uint64_t v[WD_LANES]; } wn;
typedef struct { float v[WF_LANES]; } wf;
typedef struct { uint32_t v[WF_LANES]; } wb; /* all ones or all zeros */
typedef struct { uint32_t v[WF_LANES]; } wi;

/* Return a value whose lane i is `expression`. */
#define RETURN_WD(type, expression) type r; for (int i = 0; i < WD_LANES; i++) r.v[i] = (expression); return r
#define RETURN_WF(type, expression) type r; for (int i = 0; i < WF_LANES; i++) r.v[i] = (expression); return r

DV_INLINE uint64_t bits_of(double a) { uint64_t b; memcpy(&b, &a, sizeof b); return b; }
DV_INLINE double double_of(uint64_t b) { double a; memcpy(&a, &b, sizeof a); return a; }
DV_INLINE uint32_t word_of(float a) { uint32_t w; memcpy(&w, &a, sizeof w); return w; }
DV_INLINE float float_of(uint32_t w) { float a; memcpy(&a, &w, sizeof a); return a; }

/* Doubles */

DV_INLINE wd wd_splat(double a) { RETURN_WD(wd, a); }
DV_INLINE wd wd_load(const double *in) { RETURN_WD(wd, in[i]); }
DV_INLINE wd wd_load_floats(const float *in) { RETURN_WD(wd, in[i]); }
DV_INLINE void wd_store(double *out, wd a) { for (int i = 0; i < WD_LANES; i++) out[i] = a.v[i]; }

/* For each lane, the first number of a row of its own, in a table of that width. */
DV_INLINE wd wd_load_rows(const double *in, size_t width, const size_t rows[WD_LANES]) { RETURN_WD(wd, in[rows[i] * width]); }

/* The same for its first two. */
DV_INLINE void wd_load_pairs(wd *x, wd *y, const double *in, size_t width, const size_t rows[WD_LANES]) { *x = wd_load_rows(in, width, rows); *y = wd_load_rows(in + 1, width, rows); }

DV_INLINE wd wd_add(wd a, wd b) { RETURN_WD(wd, a.v[i] + b.v[i]); }
DV_INLINE wd wd_sub(wd a, wd b) { RETURN_WD(wd, a.v[i] - b.v[i]); }
DV_INLINE wd wd_mul(wd a, wd b) { RETURN_WD(wd, a.v[i] * b.v[i]); }
DV_INLINE wd wd_div(wd a, wd b) { RETURN_WD(wd, a.v[i] / b.v[i]); }
DV_INLINE wd wd_sqrt(wd a) { RETURN_WD(wd, sqrt(a.v[i])); }
DV_INLINE wd wd_floor(wd a) { RETURN_WD(wd, floor(a.v[i])); }
DV_INLINE wd wd_round_to_float(wd a) { RETURN_WD(wd, (float)a.v[i]); }

/* These give b for a tie (0 and -0 included) and where either is NaN. */
DV_INLINE wd wd_min(wd a, wd b) { RETURN_WD(wd, a.v[i] < b.v[i] ? a.v[i] : b.v[i]); }
DV_INLINE wd wd_max(wd a, wd b) { RETURN_WD(wd, a.v[i] > b.v[i] ? a.v[i] : b.v[i]); }

DV_INLINE wd wd_and(wd a, wd b) { RETURN_WD(wd, double_of(bits_of(a.v[i]) & bits_of(b.v[i]))); }
DV_INLINE wd wd_xor(wd a, wd b) { RETURN_WD(wd, double_of(bits_of(a.v[i]) ^ bits_of(b.v[i]))); }
DV_INLINE wd wd_clear_bits(wd a, wd b) { RETURN_WD(wd, double_of(bits_of(a.v[i]) & ~bits_of(b.v[i]))); }
DV_INLINE wd wd_shift_left(wd a, int bits) { RETURN_WD(wd, double_of(bits_of(a.v[i]) << bits)); }
DV_INLINE wd wd_shift_right(wd a, int bits) { RETURN_WD(wd, double_of(bits_of(a.v[i]) >> bits)); }

/* Masks. A comparison with NaN is false, so wd_not_less is true. */

DV_INLINE wm wd_less(wd a, wd b) { RETURN_WD(wm, 0 - (uint64_t)(a.v[i] < b.v[i])); }
DV_INLINE wm wd_less_equal(wd a, wd b) { RETURN_WD(wm, 0 - (uint64_t)(a.v[i] <= b.v[i])); }
DV_INLINE wm wd_not_less(wd a, wd b) { RETURN_WD(wm, (uint64_t)(a.v[i] < b.v[i]) - 1); }
DV_INLINE wm wd_equal(wd a, wd b) { RETURN_WD(wm, 0 - (uint64_t)(a.v[i] == b.v[i])); }

DV_INLINE wm wm_and(wm a, wm b) { RETURN_WD(wm, a.v[i] & b.v[i]); }
DV_INLINE wm wm_or(wm a, wm b) { RETURN_WD(wm, a.v[i] | b.v[i]); }
DV_INLINE wm wm_clear(wm a, wm b) { RETURN_WD(wm, a.v[i] & ~b.v[i]); }
DV_INLINE unsigned wm_bits(wm a) { unsigned bits = 0; for (int i = 0; i < WD_LANES; i++) bits |= (unsigned)a.v[i] & 1u << i; return bits; }

/* By bits and not by `?:`, which compilers turn into branches that the data then mispredicts. */
DV_INLINE wd wd_keep(wm m, wd a) { RETURN_WD(wd, double_of(bits_of(a.v[i]) & m.v[i])); }
DV_INLINE wd wd_drop(wm m, wd a) { RETURN_WD(wd, double_of(bits_of(a.v[i]) & ~m.v[i])); }
DV_INLINE wd wd_select(wm m, wd yes, wd no) { return wd_xor(wd_keep(m, yes), wd_drop(m, no)); }

/* 64-bit integers */

DV_INLINE wn wn_splat(uint64_t a) { RETURN_WD(wn, a); }
DV_INLINE wd wd_from_bits(wn a) { RETURN_WD(wd, double_of(a.v[i])); }
DV_INLINE wn wn_load(const void *in) { wn r; memcpy(r.v, in, sizeof r.v); return r; }
DV_INLINE wn wn_add(wn a, wn b) { RETURN_WD(wn, a.v[i] + b.v[i]); }
DV_INLINE wn wn_mul(wn a, uint64_t b) { RETURN_WD(wn, a.v[i] * b); }
DV_INLINE wn wn_xor(wn a, wn b) { RETURN_WD(wn, a.v[i] ^ b.v[i]); }
DV_INLINE wn wn_shift_right(wn a, int bits) { RETURN_WD(wn, a.v[i] >> bits); }
DV_INLINE uint64_t wn_total(wn a) { uint64_t total = 0; for (int i = 0; i < WD_LANES; i++) total += a.v[i]; return total; }

/* One more where `m` is true. */
DV_INLINE wn wn_count(wn a, wm m) { RETURN_WD(wn, a.v[i] - m.v[i]); }

/* Floats */

DV_INLINE wf wf_splat(float a) { RETURN_WF(wf, a); }
DV_INLINE wf wf_load(const float *in) { RETURN_WF(wf, in[i]); }
DV_INLINE void wf_store(float *out, wf a) { for (int i = 0; i < WF_LANES; i++) out[i] = a.v[i]; }
DV_INLINE wf wf_narrow(wd low, wd high) { RETURN_WF(wf, (float)(i < WD_LANES ? low.v[i % WD_LANES] : high.v[i % WD_LANES])); }

DV_INLINE wf wf_add(wf a, wf b) { RETURN_WF(wf, a.v[i] + b.v[i]); }
DV_INLINE wf wf_sub(wf a, wf b) { RETURN_WF(wf, a.v[i] - b.v[i]); }
DV_INLINE wf wf_mul(wf a, wf b) { RETURN_WF(wf, a.v[i] * b.v[i]); }
DV_INLINE wf wf_div(wf a, wf b) { RETURN_WF(wf, a.v[i] / b.v[i]); }
DV_INLINE wf wf_sqrt(wf a) { RETURN_WF(wf, sqrtf(a.v[i])); }
DV_INLINE wf wf_min(wf a, wf b) { RETURN_WF(wf, a.v[i] < b.v[i] ? a.v[i] : b.v[i]); }
DV_INLINE wf wf_max(wf a, wf b) { RETURN_WF(wf, a.v[i] > b.v[i] ? a.v[i] : b.v[i]); }
DV_INLINE wf wf_floor(wf a) { RETURN_WF(wf, floorf(a.v[i])); }

/* Masks of floats and words */

DV_INLINE wb wf_not_less(wf a, wf b) { RETURN_WF(wb, (uint32_t)(a.v[i] < b.v[i]) - 1); }
DV_INLINE wb wf_less(wf a, wf b) { RETURN_WF(wb, 0 - (uint32_t)(a.v[i] < b.v[i])); }
DV_INLINE wb wb_and(wb a, wb b) { RETURN_WF(wb, a.v[i] & b.v[i]); }
DV_INLINE wb wb_clear(wb a, wb b) { RETURN_WF(wb, a.v[i] & ~b.v[i]); }
DV_INLINE unsigned wb_bits(wb a) { unsigned bits = 0; for (int i = 0; i < WF_LANES; i++) bits |= a.v[i] & 1u << i; return bits; }

DV_INLINE wf wf_select(wb m, wf yes, wf no) { RETURN_WF(wf, float_of(word_of(no.v[i]) ^ ((word_of(no.v[i]) ^ word_of(yes.v[i])) & m.v[i]))); }

/* a - b where `m` is true, and otherwise a. */
DV_INLINE wf wf_sub_if(wb m, wf a, wf b) { RETURN_WF(wf, a.v[i] - float_of(word_of(b.v[i]) & m.v[i])); }
DV_INLINE wi wi_sub_if(wb m, wi a, wi b) { RETURN_WF(wi, a.v[i] - (b.v[i] & m.v[i])); }

/* Floats and their bits */

DV_INLINE wb has_bit(wi a, int bit) { RETURN_WF(wb, 0 - (a.v[i] >> bit & 1)); }
DV_INLINE wf wf_select_by_bit(wi a, int bit, wf yes, wf no) { return wf_select(has_bit(a, bit), yes, no); }

/* a, negated where the top bit of `top` is set. */
DV_INLINE wf wf_flip(wf a, wi top) { RETURN_WF(wf, float_of(word_of(a.v[i]) ^ (top.v[i] & 0x80000000u))); }

/* The bits of a that are set in `mask`. */
DV_INLINE wf wf_keep(wi mask, wf a) { RETURN_WF(wf, float_of(word_of(a.v[i]) & mask.v[i])); }

/* One of WF_CHOICES floats, by the low bits of each lane. */
DV_INLINE wf wf_pick(const float *choices, wi index) { RETURN_WF(wf, choices[index.v[i] % WF_CHOICES]); }

/* Reads each lane as an int32_t, and rounds it to the nearest float. */
DV_INLINE wf wf_from_signed(wi a) { int32_t lanes[WF_LANES]; memcpy(lanes, a.v, sizeof lanes); RETURN_WF(wf, (float)lanes[i]); }

/* Integers */

/* A whole number modulo 256. Every float from 2^31 up is a multiple of 256; NaN gives 0 too. */
DV_INLINE wi wi_low_byte(wf a) { RETURN_WF(wi, fabsf(a.v[i]) < 0x1p31f ? (uint32_t)(int32_t)a.v[i] & 255 : 0); }

/* The low, or the high, 32 of each double's 64 bits. */
DV_INLINE wi wi_low_words(wd low, wd high) { RETURN_WF(wi, (uint32_t)bits_of(i < WD_LANES ? low.v[i % WD_LANES] : high.v[i % WD_LANES])); }
DV_INLINE wi wi_high_words(wd low, wd high) { return wi_low_words(wd_shift_right(low, 32), wd_shift_right(high, 32)); }

DV_INLINE wi wi_splat(uint32_t a) { RETURN_WF(wi, a); }
DV_INLINE wi wi_load(const uint32_t *in) { RETURN_WF(wi, in[i]); }
DV_INLINE void wi_store(uint32_t *out, wi a) { for (int i = 0; i < WF_LANES; i++) out[i] = a.v[i]; }
DV_INLINE wi wi_add(wi a, wi b) { RETURN_WF(wi, a.v[i] + b.v[i]); }
DV_INLINE wi wi_sub(wi a, wi b) { RETURN_WF(wi, a.v[i] - b.v[i]); }
DV_INLINE wi wi_mul(wi a, wi b) { RETURN_WF(wi, a.v[i] * b.v[i]); }
DV_INLINE wi wi_and(wi a, wi b) { RETURN_WF(wi, a.v[i] & b.v[i]); }
DV_INLINE wi wi_or(wi a, wi b) { RETURN_WF(wi, a.v[i] | b.v[i]); }
DV_INLINE wi wi_xor(wi a, wi b) { RETURN_WF(wi, a.v[i] ^ b.v[i]); }
DV_INLINE wi wi_clear(wi a, wi b) { RETURN_WF(wi, a.v[i] & ~b.v[i]); }
DV_INLINE wi wi_shift_right(wi a, int bits) { RETURN_WF(wi, a.v[i] >> bits); }
DV_INLINE wi wi_shift_left(wi a, int bits) { RETURN_WF(wi, a.v[i] << bits); }

/* Between points of two 16-bit coordinates, on axes that wrap around. */
DV_INLINE uint32_t squared_way(uint32_t way) { int32_t shortest = (int32_t)((way + 0x8000) & 0xFFFF) - 0x8000; return (uint32_t)(shortest * shortest); }
DV_INLINE wi wi_squared_distance(wi a, wi b) { RETURN_WF(wi, squared_way(a.v[i] - b.v[i]) + squared_way((a.v[i] >> 16) - (b.v[i] >> 16))); }

/* Rows of two, three or four in memory: a row to a lane, and a column to a wide value. */

DV_INLINE wd get_column(const double *in, int width) { RETURN_WD(wd, in[width * i]); }
DV_INLINE void wd_load2(wd *x, wd *y, const double *in) { *x = get_column(in, 2); *y = get_column(in + 1, 2); }
DV_INLINE void wd_load3(wd *x, wd *y, wd *z, const double *in) { *x = get_column(in, 3); *y = get_column(in + 1, 3); *z = get_column(in + 2, 3); }
DV_INLINE void wd_load4(wd *x, wd *y, wd *z, wd *w, const double *in) { *x = get_column(in, 4); *y = get_column(in + 1, 4); *z = get_column(in + 2, 4); *w = get_column(in + 3, 4); }

/* Part 0, 1 or 2 of the rows that have a lane's number three times. */
DV_INLINE wd wd_thrice(wd a, int part) { RETURN_WD(wd, a.v[(part * WD_LANES + i) / 3]); }

#undef RETURN_WD
#undef RETURN_WF
// clang-format on

DV_INLINE void put_rows(double *out, const wd *columns, int width)
{
    for (int i = 0; i < WD_LANES; i++) {
        for (int k = 0; k < width; k++)
            out[width * i + k] = columns[k].v[i];
    }
}

DV_INLINE void wd_store2(double *out, wd x, wd y) { put_rows(out, (wd[]){x, y}, 2); }
DV_INLINE void wd_store3(double *out, wd x, wd y, wd z) { put_rows(out, (wd[]){x, y, z}, 3); }
DV_INLINE void wd_store4(double *out, wd x, wd y, wd z, wd w)
{
    put_rows(out, (wd[]){x, y, z, w}, 4);
}

/* Rounds to the nearest whole number, ties to even, which must fit. */
DV_INLINE void wd_store2_int32(int32_t *out, wd x, wd y)
{
    for (int i = 0; i < WD_LANES; i++) {
        out[2 * i] = (int32_t)(x.v[i] + 0x1.8p52 - 0x1.8p52);
        out[2 * i + 1] = (int32_t)(y.v[i] + 0x1.8p52 - 0x1.8p52);
    }
}

/* Stores the lanes that `bits` (from wm_bits) names side by side, and returns how many they are.
 * It may write a whole wide value at `out`. */
DV_INLINE size_t wd_store_packed(double *out, wd a, unsigned bits)
{
    size_t count = 0;
    for (int i = 0; i < WD_LANES; i++) {
        out[count] = a.v[i];
        count += bits >> i & 1;
    }
    return count;
}

/* The same for floats, and words, with bits from wb_bits. */
DV_INLINE size_t wf_store_packed(float *out, wf a, unsigned bits)
{
    size_t count = 0;
    for (int i = 0; i < WF_LANES; i++) {
        out[count] = a.v[i];
        count += bits >> i & 1;
    }
    return count;
}

DV_INLINE size_t wi_store_packed(uint32_t *out, wi a, unsigned bits)
{
    size_t count = 0;
    for (int i = 0; i < WF_LANES; i++) {
        out[count] = a.v[i];
        count += bits >> i & 1;
    }
    return count;
}

DV_INLINE unsigned wi_top_bits(wi a)
{
    unsigned bits = 0;
    for (int i = 0; i < WF_LANES; i++)
        bits |= a.v[i] >> 31 << i;
    return bits;
}

/* WF_LANES cells in memory to their edges, as lattice.h defines it. */
DV_INLINE void wi_look_up_2d(uint32_t *cells, const dv_lattice *lattice)
{
    dv_load_edges_2d(cells, WF_LANES, lattice);
}

DV_INLINE void wi_look_up_3d(uint32_t *cells, const dv_lattice *lattice)
{
    dv_load_edges_3d(cells, WF_LANES, lattice);
}
