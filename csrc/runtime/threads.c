#ifndef _WIN32
#define _GNU_SOURCE      /* sched_getaffinity */
#define _DARWIN_C_SOURCE /* _SC_NPROCESSORS_ONLN */
#endif

#include "runtime/threads.h"

/* The default is 8 MB on some systems and 128 KB on others. */
enum { STACK_SIZE = 1 << 20 };

typedef struct {
    void (*work)(void *);
    void *context;
} thread_job;

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <windows.h>

typedef HANDLE thread;

static unsigned __stdcall thread_main(void *job)
{
    ((thread_job *)job)->work(((thread_job *)job)->context);
    return 0;
}

static bool start(thread *handle, thread_job *job)
{
    *handle = (HANDLE)_beginthreadex(NULL, STACK_SIZE, thread_main, job,
                                     STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return *handle != NULL;
}

static void join(thread handle)
{
    WaitForSingleObject(handle, INFINITE);
    CloseHandle(handle);
}

static long allowed_processors(void)
{
    DWORD_PTR allowed = 0, present;
    long count = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present);
    for (; allowed; allowed &= allowed - 1)
        count++;
    /* A process that spans several groups of 64 has no single mask. */
    return count ? count : (long)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

double dv_seconds(void) { return 1e-3 * (double)GetTickCount64(); }

#else
#include <pthread.h>
#include <sched.h>
#include <time.h>
#include <unistd.h>

typedef pthread_t thread;

static void *thread_main(void *job)
{
    ((thread_job *)job)->work(((thread_job *)job)->context);
    return NULL;
}

/* Linux often queues a new thread behind its busy parent, though another processor is idle. */
static void start_elsewhere(pthread_attr_t *attributes)
{
#ifdef __GLIBC__
    cpu_set_t others;
    int here = sched_getcpu();
    if (here >= 0 && sched_getaffinity(0, sizeof others, &others) == 0 && CPU_COUNT(&others) > 1) {
        CPU_CLR(here, &others);
        pthread_attr_setaffinity_np(attributes, sizeof others, &others);
    }
#else
    (void)attributes;
#endif
}

static bool start(thread *handle, thread_job *job)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    start_elsewhere(&attributes);
    bool started = pthread_create(handle, &attributes, thread_main, job) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

/* Helpers finish within moments of the caller, and waking from sleep would take longer than that.
 */
static void join(thread handle)
{
#ifdef __GLIBC__
    for (int tries = 0; tries < 200; tries++) {
        if (pthread_tryjoin_np(handle, NULL) == 0)
            return;
        sched_yield();
    }
#endif
    pthread_join(handle, NULL);
}

static long allowed_processors(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

double dv_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
#endif

size_t dv_processor_count(void)
{
    long count = allowed_processors();
    return count < 1 ? 1 : dv_min_size((size_t)count, DV_MAX_THREADS);
}

void dv_run_together(size_t count, void (*work)(void *), void *context)
{
    thread helpers[DV_MAX_THREADS];
    thread_job job = {work, context};
    size_t started = 0;
    while (started + 1 < dv_min_size(count, DV_MAX_THREADS) && start(&helpers[started], &job))
        started++;
    work(context);
    while (started > 0)
        join(helpers[--started]);
}

size_t dv_fetch_add(size_t *counter, size_t amount)
{
#ifdef _MSC_VER
    return (size_t)InterlockedExchangeAddSizeT(counter, amount);
#else
    return __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
#endif
}
