#include "runtime/fold.h"

enum { CHUNKS_AT_ONCE = 512 }; /* whose partial results we hold */

typedef struct {
    dv_reducer reducer;
    const dv_series *values, *weights;
    size_t first_chunk;
    dv_partial *partials;
} fold_job;

static const double *read_block(double *buffer, const dv_series *series, size_t at, size_t count)
{
    if (!series)
        return NULL;
    const double *block = dv_view_read(buffer, series->view, series->first + at, count);
    if (series->exponent == 0)
        return block;
    /* In two steps, because the whole factor may be beyond a double. */
    double half = ldexp(1, series->exponent / 2), rest = ldexp(half, series->exponent % 2);
    for (size_t i = 0; i < count; i++)
        buffer[i] = block[i] * half * rest;
    return buffer;
}

static void fold_chunk(dv_partial *out, const fold_job *work, size_t chunk)
{
    double values[DV_BLOCK], weights[DV_BLOCK];
    size_t begin = chunk * DV_CHUNK, end = dv_min_size(begin + DV_CHUNK, work->values->count);
    for (size_t at = begin; at < end; at += DV_BLOCK) {
        size_t count = dv_min_size(DV_BLOCK, end - at);
        dv_partial next;
        work->reducer.block(at == begin ? out : &next, read_block(values, work->values, at, count),
                            read_block(weights, work->weights, at, count), count);
        if (at != begin)
            work->reducer.merge(out, &next);
    }
}

static void fold_chunks(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const fold_job *work = context;
    for (size_t i = begin; i < end; i++)
        fold_chunk(&work->partials[i], work, work->first_chunk + i);
}

dv_partial dv_fold(dv_run *run, dv_reducer reducer, dv_series values, const dv_series *weights)
{
    dv_partial total = {0}, partials[CHUNKS_AT_ONCE];
    fold_job work = {reducer, &values, weights, 0, partials};
    size_t chunks = dv_ceil_div(values.count, DV_CHUNK);
    if (chunks == 1) {
        fold_chunk(&total, &work, 0);
        return total;
    }
    for (; work.first_chunk < chunks && run->status == DV_OK; work.first_chunk += CHUNKS_AT_ONCE) {
        size_t count = dv_min_size(CHUNKS_AT_ONCE, chunks - work.first_chunk);
        dv_parallel_for(run, fold_chunks, &work, count, reducer.cost * DV_CHUNK);
        for (size_t i = 0; i < count && run->status == DV_OK; i++) {
            if (work.first_chunk + i == 0)
                total = partials[0];
            else
                reducer.merge(&total, &partials[i]);
        }
    }
    return total;
}

/* Does series begin .. end - 1, of which `view` holds those from `first` on. */
static void reduce_from(dv_run *run, const dv_reduction *job, const dv_view *view, size_t first,
                        size_t begin, size_t end)
{
    for (size_t i = begin; i < end && run->status == DV_OK; i++) {
        dv_series values = {view, (i - first) * job->length, job->length, 0};
        job->statistic(run, job->out + i, job->count, values, job->params);
    }
}

void dv_reduce_series(dv_run *run, const dv_reduction *job, size_t begin, size_t end)
{
    reduce_from(run, job, &job->view, 0, begin, end);
}

/* Short series that need copying are copied many at a time. */
static void reduce_series(void *context, size_t begin, size_t end, dv_run *run)
{
    const dv_reduction *job = context;
    size_t group = DV_BLOCK / job->length, length = job->length;
    if (group < 2 ||
        dv_view_direct(&job->view, DV_FLOAT64, begin * length, (end - begin) * length)) {
        dv_reduce_series(run, job, begin, end);
        return;
    }
    double copy[DV_BLOCK];
    dv_view view;
    dv_view_of_doubles(&view, copy, DV_BLOCK);
    for (size_t first = begin; first < end; first += group) {
        size_t count = dv_min_size(group, end - first);
        dv_view_copy(copy, &job->view, first * length, count * length);
        reduce_from(run, job, &view, first, first, first + count);
    }
}

/* Long series share the threads one after another; short ones are dealt out whole. */
void dv_run_reduction(dv_run *run, dv_reduction *reduction, double cost)
{
    double series_cost = DV_SERIES_COST + cost * (double)reduction->length;
    if (reduction->count == 1 || series_cost >= 16 * DV_THREAD_COST)
        reduce_series(reduction, 0, reduction->count, run);
    else
        dv_parallel_for(run, reduce_series, reduction, reduction->count, series_cost);
}
