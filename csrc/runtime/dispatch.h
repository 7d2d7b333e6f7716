/* Which instruction set's kernels run. */
#pragma once

#include "kernels/table.h"

typedef struct {
    const char *name;
    const dv_kernel_table *kernels;
    bool prepared; /* its lookup tables are filled */
} dv_isa;

/* The kernels in use. Set by dv_use_isa, which must not run beside a kernel. */
extern const dv_kernel_table *dv_kernels;

/* The sets that this processor runs, slowest first. Returns how many. */
size_t dv_available_isas(dv_isa **isas);

void dv_use_isa(dv_isa *isa);
