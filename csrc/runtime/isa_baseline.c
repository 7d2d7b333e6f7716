/* The kernels in portable C, for any processor. */
#define DV_USE_BASELINE
#define DV_TABLE dv_baseline_kernels
#include "kernels/single.c"
#include "kernels/table.c"
