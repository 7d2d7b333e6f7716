#include "runtime/parallel.h"
#include "runtime/threads.h"

#define SLICE_COST 2e7 /* each thread's work between two looks for Ctrl-C */
#define CLAIM_COST 2e4 /* the least that a thread takes at a time */

enum { MAX_SHARES = 64 };

/* A stretch of items, on a cache line of its own. */
typedef struct {
    size_t next, end;
    char padding[64 - 2 * sizeof(size_t)];
} share;

typedef struct {
    dv_task *task;
    void *context;
    size_t claim, share_count, arrivals;
    size_t failures[DV_STATUS_COUNT];
    share shares[MAX_SHARES];
} slice;

/* Each thread walks through a share of its own, which keeps its memory in one stream, and then
 * helps with the others, so that one that starts late or loses its core delays nobody. */
static void work_on(void *context)
{
    slice *work = context;
    dv_run run = {.threads = 1};
    size_t own = dv_fetch_add(&work->arrivals, 1);
    for (size_t i = 0; i < work->share_count; i++) {
        share *items = &work->shares[(own + i) % work->share_count];
        size_t begin;
        while (run.status == DV_OK &&
               (begin = dv_fetch_add(&items->next, work->claim)) < items->end)
            work->task(work->context, begin, dv_min_size(begin + work->claim, items->end), &run);
    }
    dv_fetch_add(&work->failures[run.status], 1);
}

static dv_status run_slice(dv_task *task, void *context, size_t begin, size_t count, size_t threads,
                           size_t claim)
{
    slice work = {task, context, claim, dv_min_size(threads, MAX_SHARES), 0, {0}, {{0}}};
    size_t each = dv_ceil_div(count, work.share_count);
    for (size_t i = 0; i < work.share_count; i++) {
        work.shares[i].next = begin + i * each;
        work.shares[i].end = begin + dv_min_size((i + 1) * each, count);
    }
    dv_run_together(threads, work_on, &work);
    int status = DV_STATUS_COUNT - 1;
    while (status != DV_OK && !work.failures[status])
        status--;
    return (dv_status)status;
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

        if (threads > 1) {
            size_t claim = portions(CLAIM_COST, cost, size);
            run->status = run_slice(task, context, begin, size, threads, claim);
        } else {
            dv_run alone = {.threads = 1};
            task(context, begin, begin + size, &alone);
            run->status = alone.status;
        }
        begin += size;
        dv_keep_going(run, cost * (double)size);
    }
}
