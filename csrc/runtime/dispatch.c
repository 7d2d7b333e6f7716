#include "runtime/dispatch.h"
#include "simd/processor.h"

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

static size_t count_available(void)
{
#if defined(DV_IS_X86_64)
    dv_x86_level level = dv_x86_detect();
    return 1 + (level >= DV_X86_AVX2) + (level >= DV_X86_AVX512);
#else
    return DV_LENGTH(compiled);
#endif
}

size_t dv_available_isas(dv_isa **isas)
{
    static size_t count; /* first asked for at import, when no other thread can */
    if (count == 0)
        count = count_available();
    *isas = compiled;
    return count;
}

void dv_use_isa(dv_isa *isa)
{
    if (!isa->prepared)
        isa->kernels->prepare();
    isa->prepared = true;
    dv_kernels = isa->kernels;
}
