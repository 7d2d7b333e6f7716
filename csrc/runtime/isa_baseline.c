/* The kernels in portable C, for any processor. */
#define DV_TABLE dv_baseline_kernels
#include "kernels/table.c"
