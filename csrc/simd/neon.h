/* The wide types on 64-bit Arm, two registers each. See baseline.h for what each operation means.
 * The hardware's own min and max treat NaN and -0 differently from x86's, so they are not used. */
#pragma once

#include "simd/lattice.h"

#include <arm_neon.h>

enum { WD_LANES = 4, WF_LANES = 8 };
enum { WF_CHOICES = 8, WD_PACKS_AT_ONCE = false };

// clang-format off
typedef struct { float64x2_t low, high; } wd;
typedef struct { uint64x2_t low, high; } wm;
typedef struct { uint64x2_t low, high; } wn;
typedef struct { float32x4_t low, high; } wf;
typedef struct { uint32x4_t low, high; } wb;
typedef struct { uint32x4_t low, high; } wi;

#define BOTH_1(type, op, a) (type){op(a.low), op(a.high)}
#define BOTH_2(type, op, a, b) (type){op(a.low, b.low), op(a.high, b.high)}
#define BOTH_3(type, op, a, b, c) (type){op(a.low, b.low, c.low), op(a.high, b.high, c.high)}

DV_INLINE wm bits_of(wd a) { return BOTH_1(wm, vreinterpretq_u64_f64, a); }
DV_INLINE wd doubles_of(wm a) { return BOTH_1(wd, vreinterpretq_f64_u64, a); }
DV_INLINE wm wm_xor(wm a, wm b) { return BOTH_2(wm, veorq_u64, a, b); }

/* Masks */

DV_INLINE wm wd_less(wd a, wd b) { return BOTH_2(wm, vcltq_f64, a, b); }
DV_INLINE wm wd_less_equal(wd a, wd b) { return BOTH_2(wm, vcleq_f64, a, b); }
DV_INLINE wm wd_not_less(wd a, wd b) { wm less = wd_less(a, b); return BOTH_1(wm, vceqzq_u64, less); }
DV_INLINE wm wd_equal(wd a, wd b) { return BOTH_2(wm, vceqq_f64, a, b); }

DV_INLINE wm wm_and(wm a, wm b) { return BOTH_2(wm, vandq_u64, a, b); }
DV_INLINE wm wm_or(wm a, wm b) { return BOTH_2(wm, vorrq_u64, a, b); }
DV_INLINE wm wm_clear(wm a, wm b) { return BOTH_2(wm, vbicq_u64, a, b); }

DV_INLINE wd wd_select(wm m, wd yes, wd no) { return BOTH_3(wd, vbslq_f64, m, yes, no); }
DV_INLINE wd wd_keep(wm m, wd a) { return doubles_of(wm_and(bits_of(a), m)); }
DV_INLINE wd wd_drop(wm m, wd a) { return doubles_of(wm_clear(bits_of(a), m)); }

/* 64-bit integers. There is no wide product of them, and a true lane is -1. */

DV_INLINE wn wn_splat(uint64_t a) { return (wn){vdupq_n_u64(a), vdupq_n_u64(a)}; }
DV_INLINE wd wd_from_bits(wn a) { return BOTH_1(wd, vreinterpretq_f64_u64, a); }
DV_INLINE uint64x2_t load_two(const uint8_t *in) { return vreinterpretq_u64_u8(vld1q_u8(in)); }
DV_INLINE wn wn_load(const void *in) { return (wn){load_two(in), load_two((const uint8_t *)in + 16)}; }
DV_INLINE wn wn_add(wn a, wn b) { return BOTH_2(wn, vaddq_u64, a, b); }
DV_INLINE uint64x2_t times(uint64x2_t a, uint64_t b) { return vcombine_u64(vcreate_u64(vgetq_lane_u64(a, 0) * b), vcreate_u64(vgetq_lane_u64(a, 1) * b)); }
DV_INLINE wn wn_mul(wn a, uint64_t b) { return (wn){times(a.low, b), times(a.high, b)}; }
DV_INLINE wn wn_xor(wn a, wn b) { return BOTH_2(wn, veorq_u64, a, b); }
DV_INLINE wn wn_shift_right(wn a, int bits) { int64x2_t by = vdupq_n_s64(-bits); return (wn){vshlq_u64(a.low, by), vshlq_u64(a.high, by)}; }
DV_INLINE uint64_t wn_total(wn a) { return vaddvq_u64(vaddq_u64(a.low, a.high)); }
DV_INLINE wn wn_count(wn a, wm m) { return BOTH_2(wn, vsubq_u64, a, m); }

/* Doubles */

DV_INLINE wd wd_splat(double a) { return (wd){vdupq_n_f64(a), vdupq_n_f64(a)}; }
DV_INLINE wd wd_load(const double *in) { return (wd){vld1q_f64(in), vld1q_f64(in + 2)}; }
DV_INLINE wd wd_load_rows(const double *in, size_t width, const size_t rows[WD_LANES]) { double lanes[] = {in[rows[0] * width], in[rows[1] * width], in[rows[2] * width], in[rows[3] * width]}; return wd_load(lanes); }
DV_INLINE wd wd_load_floats(const float *in) { return (wd){vcvt_f64_f32(vld1_f32(in)), vcvt_f64_f32(vld1_f32(in + 2))}; }
DV_INLINE void wd_store(double *out, wd a) { vst1q_f64(out, a.low); vst1q_f64(out + 2, a.high); }

DV_INLINE wd wd_add(wd a, wd b) { return BOTH_2(wd, vaddq_f64, a, b); }
DV_INLINE wd wd_sub(wd a, wd b) { return BOTH_2(wd, vsubq_f64, a, b); }
DV_INLINE wd wd_mul(wd a, wd b) { return BOTH_2(wd, vmulq_f64, a, b); }
DV_INLINE wd wd_div(wd a, wd b) { return BOTH_2(wd, vdivq_f64, a, b); }
DV_INLINE wd wd_sqrt(wd a) { return BOTH_1(wd, vsqrtq_f64, a); }
DV_INLINE wd wd_floor(wd a) { return BOTH_1(wd, vrndmq_f64, a); }
DV_INLINE wd wd_round_to_float(wd a) { return (wd){vcvt_f64_f32(vcvt_f32_f64(a.low)), vcvt_f64_f32(vcvt_f32_f64(a.high))}; }
DV_INLINE wd wd_min(wd a, wd b) { return wd_select(wd_less(a, b), a, b); }
DV_INLINE wd wd_max(wd a, wd b) { return wd_select(wd_less(b, a), a, b); }

DV_INLINE wd wd_and(wd a, wd b) { return wd_keep(bits_of(b), a); }
DV_INLINE wd wd_xor(wd a, wd b) { return doubles_of(wm_xor(bits_of(a), bits_of(b))); }
DV_INLINE wd wd_clear_bits(wd a, wd b) { return wd_drop(bits_of(b), a); }
DV_INLINE wd wd_shift_left(wd a, int bits) { wm m = bits_of(a); int64x2_t by = vdupq_n_s64(bits); return doubles_of((wm){vshlq_u64(m.low, by), vshlq_u64(m.high, by)}); }
DV_INLINE wd wd_shift_right(wd a, int bits) { return wd_shift_left(a, -bits); }

/* Integers */

DV_INLINE wi wi_splat(uint32_t a) { return (wi){vdupq_n_u32(a), vdupq_n_u32(a)}; }
DV_INLINE wi wi_load(const uint32_t *in) { return (wi){vld1q_u32(in), vld1q_u32(in + 4)}; }
DV_INLINE void wi_store(uint32_t *out, wi a) { vst1q_u32(out, a.low); vst1q_u32(out + 4, a.high); }
DV_INLINE wi wi_add(wi a, wi b) { return BOTH_2(wi, vaddq_u32, a, b); }
DV_INLINE wi wi_sub(wi a, wi b) { return BOTH_2(wi, vsubq_u32, a, b); }
DV_INLINE wi wi_sub_if(wb m, wi a, wi b) { return wi_sub(a, BOTH_2(wi, vandq_u32, m, b)); }
DV_INLINE wi wi_mul(wi a, wi b) { return BOTH_2(wi, vmulq_u32, a, b); }
DV_INLINE uint32x4_t squared_distance(uint32x4_t a, uint32x4_t b)
{
    int16x8_t way = vsubq_s16(vreinterpretq_s16_u32(a), vreinterpretq_s16_u32(b));
    return vreinterpretq_u32_s32(vpaddq_s32(vmull_s16(vget_low_s16(way), vget_low_s16(way)), vmull_high_s16(way, way)));
}
DV_INLINE wi wi_squared_distance(wi a, wi b) { return BOTH_2(wi, squared_distance, a, b); }
DV_INLINE wi wi_and(wi a, wi b) { return BOTH_2(wi, vandq_u32, a, b); }
DV_INLINE wi wi_or(wi a, wi b) { return BOTH_2(wi, vorrq_u32, a, b); }
DV_INLINE wi wi_xor(wi a, wi b) { return BOTH_2(wi, veorq_u32, a, b); }
DV_INLINE wi wi_clear(wi a, wi b) { return BOTH_2(wi, vbicq_u32, a, b); }
DV_INLINE wi wi_shift_left(wi a, int bits) { int32x4_t by = vdupq_n_s32(bits); return (wi){vshlq_u32(a.low, by), vshlq_u32(a.high, by)}; }
DV_INLINE wi wi_shift_right(wi a, int bits) { return wi_shift_left(a, -bits); }

DV_INLINE uint32x4_t low_words(wd a) { return vuzp1q_u32(vreinterpretq_u32_f64(a.low), vreinterpretq_u32_f64(a.high)); }
DV_INLINE wi wi_low_words(wd low, wd high) { return (wi){low_words(low), low_words(high)}; }
DV_INLINE uint32x4_t high_words(wd a) { return vuzp2q_u32(vreinterpretq_u32_f64(a.low), vreinterpretq_u32_f64(a.high)); }
DV_INLINE wi wi_high_words(wd low, wd high) { return (wi){high_words(low), high_words(high)}; }

DV_INLINE uint32x4_t low_byte(float32x4_t a)
{
    uint32x4_t byte = vandq_u32(vcaltq_f32(a, vdupq_n_f32(0x1p31f)), vdupq_n_u32(255));
    return vandq_u32(vreinterpretq_u32_s32(vcvtq_s32_f32(a)), byte);
}

DV_INLINE wi wi_low_byte(wf a) { return BOTH_1(wi, low_byte, a); }

/* Floats */

DV_INLINE float32x4_t narrow(wd a) { return vcvt_high_f32_f64(vcvt_f32_f64(a.low), a.high); }
DV_INLINE wb wf_less(wf a, wf b) { return BOTH_2(wb, vcltq_f32, a, b); }
DV_INLINE wb wf_not_less(wf a, wf b) { wb less = wf_less(a, b); return BOTH_1(wb, vmvnq_u32, less); }
DV_INLINE wb wb_and(wb a, wb b) { return BOTH_2(wb, vandq_u32, a, b); }
DV_INLINE wb wb_clear(wb a, wb b) { return BOTH_2(wb, vbicq_u32, a, b); }
DV_INLINE wf wf_select(wb m, wf yes, wf no) { return BOTH_3(wf, vbslq_f32, m, yes, no); }

DV_INLINE wf wf_splat(float a) { return (wf){vdupq_n_f32(a), vdupq_n_f32(a)}; }
DV_INLINE wf wf_load(const float *in) { return (wf){vld1q_f32(in), vld1q_f32(in + 4)}; }
DV_INLINE void wf_store(float *out, wf a) { vst1q_f32(out, a.low); vst1q_f32(out + 4, a.high); }
DV_INLINE wf wf_narrow(wd low, wd high) { return (wf){narrow(low), narrow(high)}; }

DV_INLINE wf wf_add(wf a, wf b) { return BOTH_2(wf, vaddq_f32, a, b); }
DV_INLINE wf wf_sub(wf a, wf b) { return BOTH_2(wf, vsubq_f32, a, b); }
DV_INLINE wf wf_mul(wf a, wf b) { return BOTH_2(wf, vmulq_f32, a, b); }
DV_INLINE wf wf_div(wf a, wf b) { return BOTH_2(wf, vdivq_f32, a, b); }
DV_INLINE wf wf_sqrt(wf a) { return BOTH_1(wf, vsqrtq_f32, a); }
DV_INLINE wf wf_min(wf a, wf b) { return wf_select(wf_less(a, b), a, b); }
DV_INLINE wf wf_max(wf a, wf b) { return wf_select(wf_less(b, a), a, b); }
DV_INLINE wf wf_floor(wf a) { return BOTH_1(wf, vrndmq_f32, a); }

DV_INLINE wf wf_select_by_bit(wi a, int bit, wf yes, wf no) { wi one = wi_splat(1u << bit); return wf_select(BOTH_2(wb, vtstq_u32, a, one), yes, no); }
DV_INLINE wf wf_flip(wf a, wi top) { return wf_select_by_bit(top, 31, BOTH_1(wf, vnegq_f32, a), a); }

DV_INLINE float32x4_t keep_bits(uint32x4_t mask, float32x4_t a) { return vreinterpretq_f32_u32(vandq_u32(mask, vreinterpretq_u32_f32(a))); }
DV_INLINE wf wf_keep(wi mask, wf a) { return BOTH_2(wf, keep_bits, mask, a); }
DV_INLINE wf wf_sub_if(wb m, wf a, wf b) { return wf_sub(a, BOTH_2(wf, keep_bits, m, b)); }

DV_INLINE float32x4_t from_signed(uint32x4_t a) { return vcvtq_f32_s32(vreinterpretq_s32_u32(a)); }
DV_INLINE wf wf_from_signed(wi a) { return BOTH_1(wf, from_signed, a); }

/* The table instruction picks bytes, so each index becomes those of its float's four. */
DV_INLINE float32x4_t pick_four(const float *eight, uint32x4_t index)
{
    uint8x16x2_t table = {{vreinterpretq_u8_f32(vld1q_f32(eight)), vreinterpretq_u8_f32(vld1q_f32(eight + 4))}};
    uint32x4_t bytes = vmlaq_n_u32(vdupq_n_u32(0x03020100), vandq_u32(index, vdupq_n_u32(7)), 0x04040404);
    return vreinterpretq_f32_u8(vqtbl2q_u8(table, vreinterpretq_u8_u32(bytes)));
}

DV_INLINE wf wf_pick(const float *choices, wi index) { return (wf){pick_four(choices, index.low), pick_four(choices, index.high)}; }

#undef BOTH_1
#undef BOTH_2
#undef BOTH_3
// clang-format on

DV_INLINE unsigned four_bits(uint32x4_t mask)
{
    static const uint32_t weights[] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(mask, vld1q_u32(weights)));
}

DV_INLINE unsigned wm_bits(wm a)
{
    return four_bits(vuzp1q_u32(vreinterpretq_u32_u64(a.low), vreinterpretq_u32_u64(a.high)));
}

DV_INLINE unsigned wb_bits(wb a) { return four_bits(a.low) | four_bits(a.high) << 4; }

DV_INLINE unsigned wi_top_bits(wi a)
{
    uint32x4_t top = vdupq_n_u32(0x80000000u);
    return four_bits(vtstq_u32(a.low, top)) | four_bits(vtstq_u32(a.high, top)) << 4;
}

/* Rows */

DV_INLINE void wd_load2(wd *x, wd *y, const double *in)
{
    float64x2x2_t low = vld2q_f64(in), high = vld2q_f64(in + 4);
    *x = (wd){low.val[0], high.val[0]};
    *y = (wd){low.val[1], high.val[1]};
}

DV_INLINE void wd_load_pairs(wd *x, wd *y, const double *in, size_t width,
                             const size_t rows[WD_LANES])
{
    float64x2_t a = vld1q_f64(in + rows[0] * width), b = vld1q_f64(in + rows[1] * width);
    float64x2_t c = vld1q_f64(in + rows[2] * width), d = vld1q_f64(in + rows[3] * width);
    *x = (wd){vzip1q_f64(a, b), vzip1q_f64(c, d)};
    *y = (wd){vzip2q_f64(a, b), vzip2q_f64(c, d)};
}

DV_INLINE void wd_load3(wd *x, wd *y, wd *z, const double *in)
{
    float64x2x3_t low = vld3q_f64(in), high = vld3q_f64(in + 6);
    *x = (wd){low.val[0], high.val[0]};
    *y = (wd){low.val[1], high.val[1]};
    *z = (wd){low.val[2], high.val[2]};
}

DV_INLINE void wd_load4(wd *x, wd *y, wd *z, wd *w, const double *in)
{
    float64x2x4_t low = vld4q_f64(in), high = vld4q_f64(in + 8);
    *x = (wd){low.val[0], high.val[0]};
    *y = (wd){low.val[1], high.val[1]};
    *z = (wd){low.val[2], high.val[2]};
    *w = (wd){low.val[3], high.val[3]};
}

DV_INLINE void wd_store2(double *out, wd x, wd y)
{
    float64x2x2_t low = {{x.low, y.low}}, high = {{x.high, y.high}};
    vst2q_f64(out, low);
    vst2q_f64(out + 4, high);
}

DV_INLINE void wd_store3(double *out, wd x, wd y, wd z)
{
    float64x2x3_t low = {{x.low, y.low, z.low}}, high = {{x.high, y.high, z.high}};
    vst3q_f64(out, low);
    vst3q_f64(out + 6, high);
}

DV_INLINE wd wd_thrice(wd a, int part)
{
    if (part == 1)
        return (wd){vdupq_laneq_f64(a.low, 1), vdupq_laneq_f64(a.high, 0)};
    return part == 0 ? (wd){vdupq_laneq_f64(a.low, 0), a.low}
                     : (wd){a.high, vdupq_laneq_f64(a.high, 1)};
}

DV_INLINE void wd_store4(double *out, wd x, wd y, wd z, wd w)
{
    float64x2x4_t low = {{x.low, y.low, z.low, w.low}}, high = {{x.high, y.high, z.high, w.high}};
    vst4q_f64(out, low);
    vst4q_f64(out + 8, high);
}

DV_INLINE int32x4_t to_int32(wd a)
{
    return vmovn_high_s64(vmovn_s64(vcvtnq_s64_f64(a.low)), vcvtnq_s64_f64(a.high));
}

DV_INLINE void wd_store2_int32(int32_t *out, wd x, wd y)
{
    int32x4x2_t pairs = {{to_int32(x), to_int32(y)}};
    vst2q_s32(out, pairs);
}

DV_INLINE size_t wd_store_packed(double *out, wd a, unsigned bits)
{
    size_t second = bits & 1, third = second + (bits >> 1 & 1), fourth = third + (bits >> 2 & 1);
    vst1q_lane_f64(out, a.low, 0);
    vst1q_lane_f64(out + second, a.low, 1);
    vst1q_lane_f64(out + third, a.high, 0);
    vst1q_lane_f64(out + fourth, a.high, 1);
    return fourth + (bits >> 3);
}

DV_INLINE size_t store_four_packed(float *out, float32x4_t a, unsigned bits)
{
    size_t second = bits & 1, third = second + (bits >> 1 & 1), fourth = third + (bits >> 2 & 1);
    vst1q_lane_f32(out, a, 0);
    vst1q_lane_f32(out + second, a, 1);
    vst1q_lane_f32(out + third, a, 2);
    vst1q_lane_f32(out + fourth, a, 3);
    return fourth + (bits >> 3);
}

DV_INLINE size_t wf_store_packed(float *out, wf a, unsigned bits)
{
    size_t count = store_four_packed(out, a.low, bits & 15);
    return count + store_four_packed(out + count, a.high, bits >> 4);
}

DV_INLINE size_t store_four_words_packed(uint32_t *out, uint32x4_t a, unsigned bits)
{
    size_t second = bits & 1, third = second + (bits >> 1 & 1), fourth = third + (bits >> 2 & 1);
    vst1q_lane_u32(out, a, 0);
    vst1q_lane_u32(out + second, a, 1);
    vst1q_lane_u32(out + third, a, 2);
    vst1q_lane_u32(out + fourth, a, 3);
    return fourth + (bits >> 3);
}

DV_INLINE size_t wi_store_packed(uint32_t *out, wi a, unsigned bits)
{
    size_t count = store_four_words_packed(out, a.low, bits & 15);
    return count + store_four_words_packed(out + count, a.high, bits >> 4);
}

DV_INLINE void wi_look_up_2d(uint32_t *cells, const dv_lattice *lattice)
{
    dv_load_edges_2d(cells, WF_LANES, lattice);
}

DV_INLINE void wi_look_up_3d(uint32_t *cells, const dv_lattice *lattice)
{
    dv_load_edges_3d(cells, WF_LANES, lattice);
}
