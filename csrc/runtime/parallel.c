#include "runtime/parallel.h"
#include "runtime/threads.h"

#define SLICE_SECONDS 0.03 /* between two looks for Ctrl-C */
#define CLOCK_COST 5e5     /* the work of a thread that is alone, between two looks at the clock */
#define CLAIM_COST 2e4     /* the least that a thread takes at a time, when it has company */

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
    double deadline;
    size_t failures[DV_STATUS_COUNT];
    share shares[MAX_SHARES];
} shared_work;

/* Each thread walks through a share of its own, which keeps its memory in one stream, and then
 * helps with the others, so that one that starts late or loses its core delays nobody. */
static void work_on(void *context)
{
    shared_work *work = context;
    dv_run run = {.threads = 1};
    size_t own = dv_fetch_add(&work->arrivals, 1);
    bool goes_on = true;
    for (size_t i = 0; i < work->share_count; i++) {
        share *items = &work->shares[(own + i) % work->share_count];
        size_t begin;
        while (goes_on && (begin = dv_fetch_add(&items->next, work->claim)) < items->end) {
            work->task(work->context, begin, dv_min_size(begin + work->claim, items->end), &run);
            goes_on = run.status == DV_OK && dv_seconds() < work->deadline;
        }
    }
    dv_fetch_add(&work->failures[run.status], 1);
}

static bool is_done(const shared_work *work)
{
    for (size_t i = 0; i < work->share_count; i++) {
        if (work->shares[i].next < work->shares[i].end)
            return false;
    }
    return true;
}

static void run_together(dv_run *run, shared_work *work, size_t count, size_t threads)
{
    work->share_count = dv_min_size(threads, MAX_SHARES);
    size_t each = dv_ceil_div(count, work->share_count);
    for (size_t i = 0; i < work->share_count; i++) {
        work->shares[i].next = i * each;
        work->shares[i].end = dv_min_size((i + 1) * each, count);
    }
    do {
        work->arrivals = 0;
        work->deadline = dv_seconds() + SLICE_SECONDS;
        dv_run_together(threads, work_on, work);
        for (int status = DV_STATUS_COUNT - 1; status != DV_OK; status--) {
            if (work->failures[status])
                dv_fail(run, (dv_status)status);
        }
    } while (dv_keep_going(run, CLOCK_COST) && !is_done(work));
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
    if (run->unchecked >= CLOCK_COST && run->interrupted && run->status == DV_OK) {
        double now = dv_seconds();
        if (now >= run->next_look) {
            /* The first look would come too soon to be worth waiting for the host. */
            if (run->next_look > 0 && run->interrupted(run))
                run->status = DV_INTERRUPTED;
            run->next_look = dv_seconds() + SLICE_SECONDS;
        }
        run->unchecked = 0;
    }
    return run->status == DV_OK;
}

void dv_parallel_for(dv_run *run, dv_task *task, void *context, size_t count, double cost)
{
    size_t threads = portions(cost * (double)count, DV_THREAD_COST, count);
    if (threads > 1)
        threads = dv_min_size(threads, run->threads ? run->threads : dv_processor_count());
    if (threads > 1 && run->status == DV_OK) {
        shared_work work = {
            .task = task, .context = context, .claim = portions(CLAIM_COST, cost, count)};
        run_together(run, &work, count, threads);
        return;
    }
    for (size_t begin = 0; begin < count && run->status == DV_OK;) {
        size_t size = portions(CLOCK_COST, cost, count - begin);
        dv_run alone = {.threads = 1};
        task(context, begin, begin + size, &alone);
        run->status = alone.status;
        begin += size;
        dv_keep_going(run, cost * (double)size);
    }
}
