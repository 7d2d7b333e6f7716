/* Selection without a copy, after Floyd and Rivest: a random sample brackets the wanted rank, one
 * wide pass keeps the few values inside the bracket, and the search goes on among those.
 * Where the bracket's ends repeat, ties with them are counted and not kept, so cost no memory.
 * A bracket that misses is drawn again, wider each time, so the result is always exact. */
#include "algorithms/select.h"
#include "algorithms/quickselect.h"
#include "runtime/dispatch.h"
#include "runtime/threads.h"

enum {
    SHORT_SERIES = 1024, /* is simply copied */
    MAX_SAMPLE = 8192,
    MAX_PASSES = 32, /* more percentiles than this are cheaper from one copy */
};

/* A first bracket's reach, in standard deviations. At three, one series in 350 would be sifted
 * twice. Among the few values that were kept, that costs little. */
#define OUTER_MARGIN 4.0
#define INNER_MARGIN 3.0

#define SIFT_COST 0.2
#define COPY_COST 4.0

/* The values at two neighbouring ranks, or twice at the same one. */
typedef struct {
    double low, high;
} pair;

static bool has_nan(const double *values, size_t count)
{
    return dv_kernels->select_count(values, count, -INFINITY, INFINITY) < count;
}

typedef struct {
    dv_series values;
    pair bracket;
    bool tied; /* in the sample, ties with an end reach beyond the bracket; if not, ties are simply
                  kept */
    dv_sifted sifted;
    double *inside;         /* in no fixed order, which changes no rank's value */
    size_t capacity, count; /* count may pass capacity; then not all are there */
} sieve;

/* Leaves in `buffer` those of one block's values that lie in the bracket. */
static size_t sift_block(double *buffer, dv_sifted *sifted, const sieve *work, size_t at)
{
    const dv_view *view = work->values.view;
    size_t first = work->values.first + at, count = dv_min_size(DV_BLOCK, work->values.count - at);
    double low = work->bracket.low, high = work->bracket.high;
    const float *floats = dv_view_direct(view, DV_FLOAT32, first, count);
    if (floats)
        return dv_kernels->select_sift_floats(buffer, sifted, floats, count, low, high);
    return dv_kernels->select_sift(buffer, sifted, dv_view_read(buffer, view, first, count), count,
                                   low, high);
}

static void keep(sieve *work, dv_sifted *sifted, double *values, size_t count)
{
    if (work->tied)
        count = dv_kernels->select_ties(values, sifted, values, count, work->bracket.low,
                                        work->bracket.high);
    size_t place = dv_fetch_add(&work->count, count);
    if (place + count <= work->capacity)
        memcpy(work->inside + place, values, count * sizeof(double));
}

static void sift_blocks(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    sieve *work = context;
    double buffer[DV_BLOCK + DV_BLOCK / 2];
    dv_sifted sifted = {0};
    for (size_t block = begin, held = 0; block < end; block++) {
        held += sift_block(buffer + held, &sifted, work, block * DV_BLOCK);
        if (held > DV_BLOCK / 2 || block + 1 == end) {
            keep(work, &sifted, buffer, held);
            held = 0;
        }
    }
    dv_fetch_add(&work->sifted.below, sifted.below);
    dv_fetch_add(&work->sifted.at_low, sifted.at_low);
    dv_fetch_add(&work->sifted.at_high, sifted.at_high);
    dv_fetch_add(&work->sifted.nans, sifted.nans);
}

static void take_sample(double *sample, dv_series values, size_t size, uint64_t *state)
{
    size_t indices[256];
    for (size_t done = 0; done < size; done += DV_LENGTH(indices)) {
        size_t count = dv_min_size(DV_LENGTH(indices), size - done);
        for (size_t i = 0; i < count; i++)
            indices[i] = values.first + dv_next_index(state, values.count);
        dv_view_pick(sample + done, values.view, indices, count);
    }
}

/* Sets the bracket `margin` standard deviations either side of where `rank` should fall in the
 * sample, and the capacity to what it should hold. */
static void set_bracket(dv_run *run, sieve *work, double *sample, size_t size, size_t rank,
                        double margin)
{
    size_t count = work->values.count;
    double share = ((double)rank + 0.5) / (double)count, middle = share * (double)size;
    double reach = margin * (sqrt(middle * (1 - share)) + 1);
    bool has_low = middle - reach >= 0, has_high = middle + reach < (double)size;
    size_t ranks[] = {has_low ? (size_t)(middle - reach) : 0,
                      has_high ? (size_t)(middle + reach) : size - 1};
    dv_place_ranks(run, sample, size, ranks, 2);
    work->bracket.low = has_low ? sample[ranks[0]] : -INFINITY;
    work->bracket.high = has_high ? sample[ranks[1]] : INFINITY;

    size_t within = dv_kernels->select_count(sample, size, work->bracket.low, work->bracket.high);
    work->tied = within > ranks[1] - ranks[0] + 1;

    double held = (2 * reach + margin * sqrt(2 * reach)) / (double)size;
    work->capacity = held < 1 ? (size_t)(held * (double)count) : count;
}

/* False if there is no need to go on: the sample has a NaN, or the run has failed. */
static bool draw_bracket(dv_run *run, sieve *work, size_t rank, double margin, uint64_t *state)
{
    size_t size = dv_min_size(MAX_SAMPLE, 4 * (size_t)sqrt((double)work->values.count));
    double *sample = dv_allocate_doubles(run, size);
    if (!sample)
        return false;
    take_sample(sample, work->values, size, state);
    bool usable = !has_nan(sample, size);
    if (usable)
        set_bracket(run, work, sample, size, rank, margin);
    free(sample);
    return usable;
}

static pair select_pair(dv_run *run, dv_series values, size_t low, size_t high, double margin,
                        uint64_t *state);

/* Finds ranks low and high of the whole in what the sieve has counted and kept. False on a miss. */
static bool read_sieve(dv_run *run, pair *out, const sieve *work, size_t low, size_t high,
                       uint64_t *state)
{
    size_t first = work->sifted.below + work->sifted.at_low, end = first + work->count;
    if (low < work->sifted.below || high >= end + work->sifted.at_high)
        return false;
    pair inner = work->bracket;
    if (high >= first && low < end && work->count > 0) {
        if (work->count > work->capacity)
            return false;
        dv_view view;
        dv_view_of_doubles(&view, work->inside, work->count);
        inner =
            select_pair(run, (dv_series){&view, 0, work->count, 0}, low < first ? 0 : low - first,
                        dv_min_size(high, end - 1) - first, INNER_MARGIN, state);
    }
    out->low = low < first ? work->bracket.low : low < end ? inner.low : work->bracket.high;
    out->high = high < first ? work->bracket.low : high < end ? inner.high : work->bracket.high;
    return true;
}

static pair select_long(dv_run *run, dv_series values, size_t low, size_t high, double margin,
                        uint64_t *state)
{
    pair found = {NAN, NAN};
    bool done = false;
    for (; !done && run->status == DV_OK; margin *= 1.5) {
        sieve work = {.values = values};
        if (!draw_bracket(run, &work, low, margin, state))
            break;
        work.inside = dv_allocate_doubles(run, work.capacity);
        size_t blocks = dv_ceil_div(values.count, DV_BLOCK);
        dv_parallel_for(run, sift_blocks, &work, blocks, SIFT_COST * DV_BLOCK);
        done = run->status != DV_OK || work.sifted.nans ||
               read_sieve(run, &found, &work, low, high, state);
        free(work.inside);
    }
    return found;
}

static pair select_short(dv_run *run, dv_series values, size_t low, size_t high)
{
    double copy[SHORT_SERIES];
    dv_view_copy(copy, values.view, values.first, values.count);
    if (has_nan(copy, values.count))
        return (pair){NAN, NAN};
    dv_place_ranks(run, copy, values.count, (size_t[]){low, high}, 2);
    return (pair){copy[low], copy[high]};
}

static pair select_pair(dv_run *run, dv_series values, size_t low, size_t high, double margin,
                        uint64_t *state)
{
    if (values.count <= SHORT_SERIES)
        return select_short(run, values, low, high);
    return select_long(run, values, low, high, margin, state);
}

dv_position dv_position_of(double percent, size_t count)
{
    double place = (double)(count - 1) * (percent < 0 ? 0 : percent > 100 ? 100 : percent) / 100;
    size_t low = (size_t)place;
    if (low >= count - 1)
        return (dv_position){count - 1, count - 1, 0};
    return (dv_position){low, low + (place > (double)low), place - (double)low};
}

/* Adding zero turns -0 into 0: which of two equal zeros selection finds depends on the threads. */
static double interpolate(pair ends, double fraction)
{
    double gap = ends.high - ends.low;
    if (ends.low == ends.high)
        return ends.low + 0.0;
    if (fraction == 0.5 && isfinite(ends.low + ends.high))
        return (ends.low + ends.high) / 2 + 0.0;
    if (!isfinite(gap))
        return ends.low * (1 - fraction) + ends.high * fraction + 0.0;
    return ends.low + gap * fraction + 0.0;
}

static bool works_on_copy(const dv_percentile_plan *plan, size_t length)
{
    return plan->count > (length <= SHORT_SERIES ? 1 : MAX_PASSES);
}

void dv_plan_percentiles(dv_percentile_plan *plan, size_t length)
{
    for (size_t i = 0; i < plan->count; i++) {
        dv_position at = dv_position_of(plan->percents[i], length);
        plan->ranks[2 * i] = at.low;
        plan->ranks[2 * i + 1] = at.high;
    }

    double count = (double)plan->count, bytes = (double)length * sizeof(double);
    if (works_on_copy(plan, length))
        plan->cost = 4 * COPY_COST + count / (double)length, plan->space = bytes;
    else if (length <= SHORT_SERIES)
        plan->cost = COPY_COST, plan->space = 0;
    else
        plan->cost = 2 * SIFT_COST * count, plan->space = bytes / 20;
}

static void percentiles_from_copy(dv_run *run, double *out, size_t step, dv_series values,
                                  const dv_percentile_plan *plan)
{
    double *copy = dv_allocate_doubles(run, values.count);
    bool found_nan = false;
    for (size_t at = 0; at < values.count && dv_keep_going(run, DV_BLOCK); at += DV_BLOCK) {
        size_t count = dv_min_size(DV_BLOCK, values.count - at);
        dv_view_copy(copy + at, values.view, values.first + at, count);
        found_nan |= has_nan(copy + at, count);
    }
    if (!found_nan && run->status == DV_OK)
        dv_place_ranks(run, copy, values.count, plan->ranks, 2 * plan->count);
    for (size_t i = 0; i < plan->count && run->status == DV_OK; i++) {
        dv_position at = dv_position_of(plan->percents[i], values.count);
        out[i * step] =
            found_nan ? NAN : interpolate((pair){copy[at.low], copy[at.high]}, at.fraction);
    }
    free(copy);
}

void dv_percentiles(dv_run *run, double *out, size_t step, dv_series values, const void *params)
{
    const dv_percentile_plan *plan = params;
    if (works_on_copy(plan, values.count)) {
        percentiles_from_copy(run, out, step, values, plan);
        return;
    }
    for (size_t i = 0; i < plan->count; i++) {
        dv_position at = dv_position_of(plan->percents[i], values.count);
        uint64_t state = 0;
        out[i * step] = interpolate(select_pair(run, values, at.low, at.high, OUTER_MARGIN, &state),
                                    at.fraction);
    }
}
