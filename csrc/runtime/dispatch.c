#include "runtime/dispatch.h"

extern const dv_kernel_table dv_baseline_kernels, dv_avx2_kernels, dv_neon_kernels;

const dv_kernel_table *dv_kernels;

static dv_isa compiled[] = {
    {"baseline", &dv_baseline_kernels, false},
#if defined(DV_HAS_AVX2)
    {"avx2", &dv_avx2_kernels, false},
#elif defined(DV_HAS_NEON)
    {"neon", &dv_neon_kernels, false},
#endif
};

#if defined(DV_HAS_AVX2) && defined(_MSC_VER)
#include <immintrin.h>
#include <intrin.h>

/* The processor must have AVX2, and the system must save its registers. */
static bool runs_all_compiled(void)
{
    enum { OSXSAVE_AND_AVX = 3 << 27, XMM_AND_YMM = 6, AVX2 = 1 << 5 };
    int leaf[4];
    __cpuid(leaf, 1);
    if ((leaf[2] & OSXSAVE_AND_AVX) != OSXSAVE_AND_AVX || (_xgetbv(0) & XMM_AND_YMM) != XMM_AND_YMM)
        return false;
    __cpuidex(leaf, 7, 0);
    return (leaf[1] & AVX2) != 0;
}
#elif defined(DV_HAS_AVX2)
static bool runs_all_compiled(void) { return __builtin_cpu_supports("avx2"); }
#else
static bool runs_all_compiled(void) { return true; }
#endif

size_t dv_available_isas(dv_isa **isas)
{
    *isas = compiled;
    return runs_all_compiled() ? DV_LENGTH(compiled) : 1;
}

void dv_use_isa(dv_isa *isa)
{
    if (!isa->prepared)
        isa->kernels->prepare();
    isa->prepared = true;
    dv_kernels = isa->kernels;
}
