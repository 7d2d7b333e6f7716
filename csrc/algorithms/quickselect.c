#include "algorithms/quickselect.h"
#include "runtime/dispatch.h"

/* Insertion sort with no branch on the values: each new one ripples all the way down. */
static void sort_few(double *values, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        double moving = values[i];
        for (size_t k = i; k > 0; k--) {
            values[k] = dv_max(values[k - 1], moving);
            moving = dv_min(values[k - 1], moving);
        }
        values[0] = moving;
    }
}

static size_t partition_below(double *values, size_t count, double pivot)
{
    if (count >= 128 && count <= DV_MOST_PARTITIONED)
        return dv_kernels->select_partition(values, count, pivot);
    return dv_partition(values, count, pivot, false);
}

static double choose_pivot(const double *values, size_t count, uint64_t *state)
{
    double a = values[dv_next_index(state, count)], b = values[dv_next_index(state, count)];
    double c = values[dv_next_index(state, count)];
    return dv_max(dv_min(a, b), dv_min(dv_max(a, b), c));
}

static size_t count_below(const size_t *ranks, size_t count, size_t limit)
{
    size_t below = 0;
    while (below < count && ranks[below] < limit)
        below++;
    return below;
}

/* `ranks` lie in begin .. end - 1. */
static void place(dv_run *run, double *values, size_t begin, size_t end, const size_t *ranks,
                  size_t rank_count, uint64_t *state)
{
    while (rank_count > 0 && end - begin > 10) {
        size_t count = end - begin;
        if (count > 4096 && !dv_keep_going(run, (double)count))
            return;
        double pivot = choose_pivot(values + begin, count, state);
        size_t less = begin + partition_below(values + begin, count, pivot), more = less;

        /* Few below the pivot may mean many equal to it. Those are then in their places. */
        if (less - begin < count / 8 + 1)
            more += dv_partition(values + less, end - less, pivot, true);

        /* Recursing into the smaller side bounds the depth. */
        size_t left = count_below(ranks, rank_count, less);
        size_t passed = left + count_below(ranks + left, rank_count - left, more);
        if (less - begin < end - more) {
            if (left > 0)
                place(run, values, begin, less, ranks, left, state);
            begin = more, ranks += passed, rank_count -= passed;
        } else {
            if (passed < rank_count)
                place(run, values, more, end, ranks + passed, rank_count - passed, state);
            end = less, rank_count = left;
        }
    }
    if (rank_count > 0)
        sort_few(values + begin, end - begin);
}

void dv_place_ranks(dv_run *run, double *values, size_t count, const size_t *ranks,
                    size_t rank_count)
{
    uint64_t state = count;
    place(run, values, 0, count, ranks, rank_count, &state);
}
