/* What differs between compilers and processors. Every source file includes this first. */
#pragma once

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__FAST_MATH__) || FLT_EVAL_METHOD == 2
#error "directive needs strict IEEE arithmetic: build without fast-math, and with SSE2, not x87"
#endif

/* A fused multiply-add rounds once where we round twice. GCC has only -ffp-contract=off. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

#if defined(_MSC_VER)
#define DV_INLINE static __forceinline
#define DV_OUT_OF_LINE static __declspec(noinline)
#else
#ifndef DV_INLINE /* with sanitizers, forced inlining makes a build take ten times as long */
#define DV_INLINE static inline __attribute__((always_inline))
#endif
#define DV_OUT_OF_LINE static __attribute__((noinline, unused))
#endif

/* Before a short loop of constant length, whose values are to stay in registers. */
#if defined(__clang__)
#define DV_UNROLL _Pragma("unroll")
#elif defined(__GNUC__)
#define DV_UNROLL _Pragma("GCC unroll 32")
#else
#define DV_UNROLL
#endif

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define DV_IS_X86_64
#elif defined(__aarch64__) || defined(_M_ARM64)
#define DV_IS_ARM64
#endif

/* For working space: a wide value that straddles two lines of the cache costs two accesses. */
#define DV_ALIGNED _Alignas(64)

/* A hint that the line of memory at `address` will be used soon. It need not exist. */
#if defined(__GNUC__) || defined(__clang__)
DV_INLINE void dv_prefetch_line(uintptr_t address) { __builtin_prefetch((const void *)address); }
#elif defined(DV_IS_X86_64)
#include <xmmintrin.h>
DV_INLINE void dv_prefetch_line(uintptr_t address)
{
    _mm_prefetch((const char *)address, _MM_HINT_T0);
}
#else
DV_INLINE void dv_prefetch_line(uintptr_t address) { (void)address; }
#endif

/* The number of the lowest bit that is set, of at least one. */
#if defined(_MSC_VER)
#include <intrin.h>
DV_INLINE unsigned dv_lowest_bit(unsigned bits)
{
    unsigned long index;
    _BitScanForward(&index, bits);
    return index;
}
#else
DV_INLINE unsigned dv_lowest_bit(unsigned bits) { return (unsigned)__builtin_ctz(bits); }
#endif

#define DV_LENGTH(array) (sizeof(array) / sizeof(array)[0])

/* Unlike fmin and fmax, these are one instruction. If either is NaN, they give b. */
DV_INLINE double dv_min(double a, double b) { return a < b ? a : b; }
DV_INLINE double dv_max(double a, double b) { return a > b ? a : b; }
DV_INLINE double dv_clamp(double a, double low, double high)
{
    return dv_min(dv_max(a, low), high);
}

DV_INLINE size_t dv_min_size(size_t a, size_t b) { return a < b ? a : b; }
DV_INLINE size_t dv_ceil_div(size_t a, size_t b) { return a / b + (a % b != 0); }

/* To a multiple of `step`, which is a power of two. */
DV_INLINE size_t dv_round_down(size_t a, size_t step) { return a & ~(step - 1); }
DV_INLINE size_t dv_round_up(size_t a, size_t step) { return dv_round_down(a + step - 1, step); }
