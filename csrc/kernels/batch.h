/* What a row kernel is handed. The runtime converts, broadcasts and pads, so that a kernel is one
 * loop over whole wide values, with no tail, no strides and no thought of threads. */
#pragma once

#include "simd/wide.h"

enum {
    DV_PAD = 8,          /* a batch's row count is a multiple of this... */
    DV_TILE = 512,       /* ...and at most this, so scratch space fits on the stack */
    DV_MAX_OPERANDS = 6, /* inputs, and outputs, of one kernel */
};

/* Rows are dense. Padding repeats a real row, and what is written for it is thrown away.
 * An output may be the very memory of an input: read a row before writing it. */
typedef struct {
    void *out[DV_MAX_OPERANDS];
    const double *in[DV_MAX_OPERANDS];
    bool shared[DV_MAX_OPERANDS]; /* all of that input's rows are known to be the same */
    size_t first; /* the first row's index in its frame; in a generator, a multiple of DV_TILE */
    size_t count;
    const void *frame;  /* what all rows of this frame share, such as their camera */
    const void *params; /* what all rows of the call share */
} dv_batch;

typedef void dv_row_kernel(const dv_batch *batch);

/* A loop runs fastest when its steps, which each wait on long chains of arithmetic, work on
 * different rows: step two DV_LAG rows behind step one, and so on. The processor then overlaps
 * them. This says whether, at `i`, the step that is `steps` behind has a row to work on. */
enum { DV_LAG = 16 };

DV_INLINE bool dv_is_due(size_t i, size_t steps, size_t count)
{
    return i - steps * DV_LAG < count;
}

/* Asks for the memory of `count` rows from i on, as they will probably lie in the next batch.
 * In a loop with much arithmetic, the processor does not look that far ahead by itself. */
DV_INLINE void dv_prefetch(const double *rows, size_t width, size_t i, size_t count)
{
    uintptr_t next = (uintptr_t)rows + (DV_TILE + i) * width * sizeof(double);
    for (size_t bytes = 0; bytes < count * width * sizeof(double); bytes += 64)
        prefetch_line(next + bytes);
}
