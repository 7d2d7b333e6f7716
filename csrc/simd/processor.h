/* What an x86-64 processor can run. */
#pragma once

#include "simd/platform.h"

/* Each level includes those before it. */
typedef enum { DV_X86_PLAIN, DV_X86_AVX2, DV_X86_AVX512, DV_X86_AVX512_VBMI } dv_x86_level;

/* The words in which the processor lists its instructions, and the system the registers that it
 * saves when it changes threads. */
typedef struct {
    uint32_t leaf_1_ecx, leaf_7_ebx, leaf_7_ecx, saved_registers;
} dv_x86_report;

#define DV_X86_XSAVE (1u << 27) /* in leaf_1_ecx: the system can be asked what it saves */

static inline bool dv_has_bits(uint32_t word, uint32_t bits) { return (word & bits) == bits; }

static inline dv_x86_level dv_x86_level_of(dv_x86_report report)
{
    const uint32_t popcnt = 1u << 23, avx = 1u << 28, avx2 = 1u << 5, vbmi = 1u << 1;
    const uint32_t f = 1u << 16, dq = 1u << 17, bw = 1u << 30, vl = 1u << 31;
    const uint32_t xmm_and_ymm = 0x06, masks_and_zmm = 0xE0;
    if (!dv_has_bits(report.leaf_1_ecx, popcnt | avx) || !dv_has_bits(report.leaf_7_ebx, avx2) ||
        !dv_has_bits(report.saved_registers, xmm_and_ymm))
        return DV_X86_PLAIN;
    if (!dv_has_bits(report.leaf_7_ebx, f | dq | bw | vl) ||
        !dv_has_bits(report.saved_registers, masks_and_zmm))
        return DV_X86_AVX2;
    return dv_has_bits(report.leaf_7_ecx, vbmi) ? DV_X86_AVX512_VBMI : DV_X86_AVX512;
}

#if defined(DV_IS_X86_64)

#if defined(_MSC_VER)
#include <immintrin.h>
#include <intrin.h>
#else
#include <cpuid.h>
#endif

typedef struct {
    uint32_t eax, ebx, ecx, edx;
} dv_cpuid_leaf;

static inline dv_cpuid_leaf dv_cpuid(int number)
{
    dv_cpuid_leaf leaf;
#if defined(_MSC_VER)
    int words[4];
    __cpuidex(words, number, 0);
    memcpy(&leaf, words, sizeof leaf);
#else
    __cpuid_count(number, 0, leaf.eax, leaf.ebx, leaf.ecx, leaf.edx);
#endif
    return leaf;
}

static inline uint32_t dv_saved_registers(void)
{
#if defined(_MSC_VER) && !defined(__clang__)
    return (uint32_t)_xgetbv(0);
#else
    uint32_t low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
#endif
}

/* In a virtual machine this takes many microseconds, so callers keep the answer. */
static inline dv_x86_level dv_x86_detect(void)
{
    uint32_t features = dv_cpuid(1).ecx;
    if (dv_cpuid(0).eax < 7 || !dv_has_bits(features, DV_X86_XSAVE))
        return DV_X86_PLAIN;
    dv_cpuid_leaf more = dv_cpuid(7);
    return dv_x86_level_of((dv_x86_report){features, more.ebx, more.ecx, dv_saved_registers()});
}

#else
static inline dv_x86_level dv_x86_detect(void) { return DV_X86_PLAIN; }
#endif
