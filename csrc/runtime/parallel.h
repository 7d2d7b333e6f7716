/* The parallel-for. Costs are rough nanoseconds on one thread; they decide how work is split, and
 * never change a result. They can be far off, so the clock decides when we look for Ctrl-C. */
#pragma once

#include "simd/platform.h"

#include <stdlib.h>

typedef enum {
    DV_OK,
    DV_INTERRUPTED,
    DV_NO_MEMORY,
    DV_NO_RESULT, /* the values have none; the caller knows what that means */
    DV_STATUS_COUNT,
} dv_status;

/* One call from the host. Once `status` is set, the rest of the work is skipped and what is
 * returned means nothing, so code in between need not check. */
typedef struct dv_run {
    size_t threads; /* at most this many; 0 for one a processor */
    dv_status status;
    bool (*interrupted)(struct dv_run *);      /* may be NULL; asked only while no helper runs */
    bool (*reported)(struct dv_run *, double); /* the same; false if the host wants to stop */
    double unchecked;                          /* cost done since the clock was last read */
    double next_look;                          /* by the clock, or 0 before it is first read */
} dv_run;

/* Starting a thread takes some 50 microseconds. Each is to have more work than that. */
#define DV_THREAD_COST 1.5e5

/* Does items begin .. end - 1, and reports failure through `run`. */
typedef void dv_task(void *context, size_t begin, size_t end, dv_run *run);

/* Does items 0 .. count - 1, which cost `cost` each, in any order and on any of the threads. */
void dv_parallel_for(dv_run *run, dv_task *task, void *context, size_t count, double cost);

/* Books work that was done outside a parallel-for, and says whether to go on. */
bool dv_keep_going(dv_run *run, double cost);

/* The same for turn i of a plain loop, whose turns cost that much each. */
DV_INLINE bool dv_loop_goes_on(dv_run *run, size_t i, double cost)
{
    return i % 4096 != 0 || dv_keep_going(run, 4096 * cost);
}

/* Records the first failure. */
DV_INLINE void dv_fail(dv_run *run, dv_status status)
{
    if (run->status == DV_OK)
        run->status = status;
}

/* Tells the host which fraction of the work is done. In a task it does nothing. */
DV_INLINE void dv_report(dv_run *run, double fraction)
{
    if (run->reported && run->status == DV_OK && !run->reported(run, fraction))
        run->status = DV_INTERRUPTED;
}

/* Working space, to be freed; or NULL, with the run failed. The caller's thread runs tasks too, and
 * its stack may be as small as 128 KB, so only what is well under that goes on the stack. */
DV_INLINE double *dv_allocate_doubles(dv_run *run, size_t count)
{
    double *space = count < SIZE_MAX / sizeof *space ? malloc(count * sizeof *space) : NULL;
    if (!space)
        dv_fail(run, DV_NO_MEMORY);
    return space;
}
