/* The kernels for 64-bit Arm, where NEON is always present. */
#include "simd/platform.h"

#ifdef DV_IS_ARM64
#define DV_USE_NEON
#define DV_TABLE dv_neon_kernels
#include "kernels/table.c"
#endif
