/* The kernels for x86-64 with AVX-512. Fused multiply-adds are part of it and cannot be left out,
 * so GCC's vectoriser, which fuses even under -ffp-contract=off, is turned off instead. Before
 * GCC 12 that pragma forgets the command line's -f options, so it repeats those that matter. */
#include "simd/platform.h"

#ifdef DV_IS_X86_64
#include <immintrin.h>

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx512f,avx512dq,avx512bw,avx512vl,popcnt"))), \
                             apply_to = function)
#elif defined(__GNUC__)
#pragma GCC target("avx512f,avx512dq,avx512bw,avx512vl,popcnt")
#pragma GCC optimize("no-tree-vectorize,fp-contract=off,no-math-errno")
#endif

#define DV_USE_AVX512
#define DV_TABLE dv_avx512_kernels
#define DV_FOUR_LANE_TABLE dv_avx2_kernels
#include "kernels/table.c"

#if defined(__clang__)
#pragma clang attribute pop
#endif
#endif
