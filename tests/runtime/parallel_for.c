/* Drives the parallel-for for ThreadSanitizer, which cannot see into an uninstrumented Python.
 * With an argument it makes tasks overlap on purpose, to show that a race would be reported. */
#include "runtime/parallel.h"
#include "runtime/threads.h"

#include <assert.h>
#include <stdio.h>

enum { COUNT = 4000 };

typedef struct {
    size_t visits[COUNT], fails_at;
    double seconds; /* that an item takes */
    bool races;
} job;

static void visit(void *context, size_t begin, size_t end, dv_run *run)
{
    job *work = context;
    for (size_t i = begin; i < end; i++) {
        for (double until = dv_seconds() + work->seconds; dv_seconds() < until;)
            continue;
        work->visits[work->races ? 0 : i]++;
        if (i == work->fails_at)
            dv_fail(run, DV_NO_MEMORY);
    }
}

static bool never(dv_run *run) { return run == NULL; }
static bool always(dv_run *run) { return run != NULL; }

/* Returns how many items were visited, none of them twice. */
static size_t drive(dv_run run, job work, size_t count, dv_status expected)
{
    dv_parallel_for(&run, visit, &work, count, 1e4);
    assert(run.status == expected);
    size_t visited = 0;
    for (size_t i = 0; i < COUNT && !work.races; i++) {
        assert(work.visits[i] <= (i < count));
        visited += work.visits[i];
    }
    return visited;
}

static void drive_all(void *unused)
{
    (void)unused;
    static const size_t threads[] = {1, 2, 7, 70}, counts[] = {0, 1, 31, 1001, COUNT};
    for (size_t t = 0; t < DV_LENGTH(threads); t++) {
        dv_run run = {.threads = threads[t], .interrupted = never};
        for (size_t c = 0; c < DV_LENGTH(counts); c++)
            assert(drive(run, (job){.fails_at = COUNT}, counts[c], DV_OK) == counts[c]);
        drive(run, (job){.fails_at = 777}, COUNT, DV_NO_MEMORY);
    }
    /* Work that outlasts a slice is taken up again, unless it is interrupted. */
    job slow = {.fails_at = COUNT, .seconds = 1e-4};
    assert(drive((dv_run){.threads = 3, .interrupted = never}, slow, COUNT, DV_OK) == COUNT);
    assert(drive((dv_run){.threads = 3, .interrupted = always}, slow, COUNT, DV_INTERRUPTED) <
           COUNT);
}

int main(int count, char **arguments)
{
    (void)arguments;
    if (count > 1)
        drive((dv_run){.threads = 3}, (job){{0}, COUNT, 1e-5, true}, COUNT, DV_OK);
    else
        dv_run_together(3, drive_all, NULL);
    puts("every item was visited once");
}
