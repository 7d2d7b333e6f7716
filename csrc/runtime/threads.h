/* The little we need of the operating system's threads, and its clock. */
#pragma once

#include "simd/platform.h"

enum { DV_MAX_THREADS = 1024 };

/* How many processors this thread may run on, 1 to DV_MAX_THREADS. */
size_t dv_processor_count(void);

/* Runs work(context) on the calling thread and on up to count - 1 new ones, and waits for all.
 * A thread that cannot be started is done without. None outlives the call, which is why fork
 * cannot leave a child waiting for one. */
void dv_run_together(size_t count, void (*work)(void *), void *context);

/* Adds to *counter in one step, and returns what it held before. Orders no other memory. */
size_t dv_fetch_add(size_t *counter, size_t amount);

/* Since some moment in the past, to within 16 ms. */
double dv_seconds(void);
