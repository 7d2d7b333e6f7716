#include "runtime/fold.h"

enum {
    CHUNK = 8 * DV_BLOCK, /* like DV_BLOCK, part of the results' definition */
    WAVE = 512,           /* chunks whose tallies we hold at once */
};

typedef struct {
    dv_folder folder;
    const dv_series *values, *weights;
    size_t first_chunk;
    dv_tally *tallies;
} wave;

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

static void fold_chunk(dv_tally *out, const wave *work, size_t chunk)
{
    double values[DV_BLOCK], weights[DV_BLOCK];
    size_t begin = chunk * CHUNK, end = dv_min_size(begin + CHUNK, work->values->count);
    for (size_t at = begin; at < end; at += DV_BLOCK) {
        size_t count = dv_min_size(DV_BLOCK, end - at);
        dv_tally next;
        work->folder.block(at == begin ? out : &next, read_block(values, work->values, at, count),
                           read_block(weights, work->weights, at, count), count);
        if (at != begin)
            work->folder.merge(out, &next);
    }
}

static void fold_chunks(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const wave *work = context;
    for (size_t i = begin; i < end; i++)
        fold_chunk(&work->tallies[i], work, work->first_chunk + i);
}

dv_tally dv_fold(dv_run *run, dv_folder folder, dv_series values, const dv_series *weights)
{
    dv_tally total = {0}, tallies[WAVE];
    wave work = {folder, &values, weights, 0, tallies};
    size_t chunks = dv_ceil_div(values.count, CHUNK);
    if (chunks == 1) {
        fold_chunk(&total, &work, 0);
        return total;
    }
    for (; work.first_chunk < chunks && run->status == DV_OK; work.first_chunk += WAVE) {
        size_t count = dv_min_size(WAVE, chunks - work.first_chunk);
        dv_parallel_for(run, fold_chunks, &work, count, folder.cost * CHUNK);
        for (size_t i = 0; i < count && run->status == DV_OK; i++) {
            if (work.first_chunk + i == 0)
                total = tallies[0];
            else
                folder.merge(&total, &tallies[i]);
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
