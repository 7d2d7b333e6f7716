#include "runtime/dispatch.h"

extern const dv_kernel_table dv_baseline_kernels, dv_avx2_kernels, dv_avx512_kernels,
    dv_neon_kernels;

const dv_kernel_table *dv_kernels;

/* A processor that runs one of these also runs those before it. */
static dv_isa compiled[] = {
    {"baseline", &dv_baseline_kernels, false},
#if defined(DV_IS_X86_64)
    {"avx2", &dv_avx2_kernels, false},
    {"avx512", &dv_avx512_kernels, false},
#elif defined(DV_IS_ARM64)
    {"neon", &dv_neon_kernels, false},
#endif
};

size_t dv_available_isas(dv_isa **isas)
{
    *isas = compiled;
#if defined(DV_IS_X86_64)
    return !__builtin_cpu_supports("avx2") ? 1 : __builtin_cpu_supports("avx512f") ? 3 : 2;
#else
    return DV_LENGTH(compiled);
#endif
}

void dv_use_isa(dv_isa *isa)
{
    if (!isa->prepared)
        isa->kernels->prepare();
    isa->prepared = true;
    dv_kernels = isa->kernels;
}
