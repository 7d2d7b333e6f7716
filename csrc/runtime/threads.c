#ifndef _WIN32
#define _GNU_SOURCE      /* sched_getaffinity */
#define _DARWIN_C_SOURCE /* _SC_NPROCESSORS_ONLN */
#endif

#include "runtime/threads.h"

/* Our tasks keep about 100 KB on the stack, which is all that musl would give them. */
enum { STACK_SIZE = 1 << 20 };

typedef struct {
    void (*work)(void *);
    void *context;
} errand;

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <windows.h>

typedef HANDLE thread;

static unsigned __stdcall thread_main(void *job)
{
    ((errand *)job)->work(((errand *)job)->context);
    return 0;
}

static bool start(thread *handle, errand *job)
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

#else
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

typedef pthread_t thread;

static void *thread_main(void *job)
{
    ((errand *)job)->work(((errand *)job)->context);
    return NULL;
}

static bool start(thread *handle, errand *job)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    bool started = pthread_create(handle, &attributes, thread_main, job) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

static void join(thread handle) { pthread_join(handle, NULL); }

static long allowed_processors(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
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
    errand job = {work, context};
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
