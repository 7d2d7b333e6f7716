/* What a row kernel is handed. The runtime converts, broadcasts and pads, so that a kernel is one
 * loop over whole wide values, with no tail, no strides and no thought of threads. */
#ifndef DV_KERNELS_BATCH_H
#define DV_KERNELS_BATCH_H

#include "simd/platform.h"

enum {
    DV_PAD = 8,           /* a batch's row count is a multiple of this... */
    DV_TILE = 256,        /* ...and at most this, so scratch space fits on the stack */
    DV_MAX_OPERANDS = 4,  /* inputs, and outputs, of one kernel */
    DV_MAX_ROW_SIZE = 32, /* doubles in one row of all of them together */
};

/* Rows are dense. Padding repeats a real row, and what is written for it is thrown away.
 * An output may be the very memory of an input: read a row before writing it. */
typedef struct {
    void *out[DV_MAX_OPERANDS];
    const double *in[DV_MAX_OPERANDS];
    size_t first; /* index of the first row within its frame, a multiple of DV_TILE */
    size_t count;
    const void *frame;  /* what all rows of this frame share, such as their camera */
    const void *params; /* what all rows of the call share */
} dv_batch;

typedef void dv_row_kernel(const dv_batch *batch);

#endif
