/* What a row kernel is handed. The runtime converts, broadcasts and pads, so that a kernel is one
 * loop over whole wide values, with no tail, no strides and no thought of threads. */
#pragma once

#include "simd/platform.h"

enum {
    /* The most rows of a batch, so that scratch space fits on the stack. The spirals round
     * differently with another number. */
    DV_TILE = 512,
    DV_MAX_OPERANDS = 6, /* inputs, and outputs, of one kernel */
};

/* Rows are dense. Padding repeats a real row, and what is written for it is thrown away.
 * An output may be the very memory of an input: read a row before writing it. */
typedef struct {
    void *out[DV_MAX_OPERANDS];
    const double *in[DV_MAX_OPERANDS];
    bool shared[DV_MAX_OPERANDS]; /* all of that input's rows are known to be the same */
    size_t first; /* the first row's index in its frame; in a generator, a multiple of DV_TILE */
    size_t count; /* a multiple of the kernel table's `padding` */
    const void *frame;  /* what all rows of this frame share, such as their camera */
    const void *params; /* what all rows of the call share */
} dv_batch;

typedef void dv_row_kernel(const dv_batch *batch);
