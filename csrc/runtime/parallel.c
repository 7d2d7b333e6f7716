#include "runtime/parallel.h"
#include "runtime/threads.h"

#define SLICE_COST 2e7 /* each thread's work between two looks for Ctrl-C */
#define CLAIM_COST 2e4 /* the least that a thread takes at a time */

typedef struct {
    dv_task *task;
    void *context;
    size_t next, end, claim;
    size_t failures[DV_STATUS_COUNT];
} slice;

/* Threads claim work as they go, so that one that starts late or loses its core delays nobody. */
static void work_on(void *context)
{
    slice *work = context;
    dv_run run = {.threads = 1};
    while (run.status == DV_OK) {
        size_t begin = dv_fetch_add(&work->next, work->claim);
        if (begin >= work->end)
            return;
        work->task(work->context, begin, dv_min_size(begin + work->claim, work->end), &run);
    }
    dv_fetch_add(&work->failures[run.status], 1);
}

/* How many times `part` goes into `whole`, kept within 1 .. most. */
static size_t portions(double whole, double part, size_t most)
{
    double count = whole / part;
    return count < 1 ? 1 : count < (double)most ? (size_t)count : most;
}

bool dv_keep_going(dv_run *run, double cost)
{
    run->unchecked += cost;
    if (run->unchecked >= SLICE_COST && run->status == DV_OK) {
        run->unchecked = 0;
        if (run->interrupted && run->interrupted(run))
            run->status = DV_INTERRUPTED;
    }
    return run->status == DV_OK;
}

void dv_parallel_for(dv_run *run, dv_task *task, void *context, size_t count, double cost)
{
    for (size_t begin = 0; begin < count && run->status == DV_OK;) {
        size_t left = count - begin, threads = portions(cost * (double)left, DV_THREAD_COST, left);
        if (threads > 1)
            threads = dv_min_size(threads, run->threads ? run->threads : dv_processor_count());
        size_t size = portions(SLICE_COST * (double)threads, cost, left);

        slice work = {task, context, begin, begin + size, size, {0}};
        if (threads > 1) {
            work.claim = portions(CLAIM_COST, cost, size);
            dv_run_together(threads, work_on, &work);
        } else {
            work_on(&work);
        }
        for (int status = DV_OK + 1; status < DV_STATUS_COUNT; status++) {
            if (work.failures[status])
                dv_fail(run, (dv_status)status);
        }
        begin += size;
        dv_keep_going(run, cost * (double)size);
    }
}
