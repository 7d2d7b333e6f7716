/* The kernels for x86-64 with AVX2. FMA stays out of the target: given the instruction, GCC 12's
 * vectoriser fuses even under -ffp-contract=off. MSVC takes the intrinsics without being asked. */
#include "simd/platform.h"

#ifdef DV_IS_X86_64
#include <immintrin.h>

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2,popcnt"))), apply_to = function)
#elif defined(__GNUC__)
#pragma GCC target("avx2,popcnt")
#endif

#define DV_USE_AVX2
#define DV_TABLE dv_avx2_kernels
#include "kernels/table.c"

#if defined(__clang__)
#pragma clang attribute pop
#endif
#endif
