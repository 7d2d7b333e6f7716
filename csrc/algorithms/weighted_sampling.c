#include "algorithms/weighted_sampling.h"

static double usable(double weight) { return weight > 0 && weight < INFINITY ? weight : 0; }

size_t dv_count_to_last_usable(const double *weights, size_t count)
{
    while (count > 0 && usable(weights[count - 1]) == 0)
        count--;
    return count;
}

static double add_up(double *running, const double *weights, size_t count, double scale)
{
    double total = 0;
    for (size_t i = 0; i < count; i++)
        running[i] = total += usable(weights[i]) * scale;
    return total;
}

void dv_running_totals(double *running, const double *weights, size_t count)
{
    double total = add_up(running, weights, count, 1);
    if (total == INFINITY || total < DV_LEAST_TOTAL)
        add_up(running, weights, count, total > 1 ? 0x1p-64 : 1 / DV_LEAST_TOTAL);
}

double dv_bucket_count(size_t weights, size_t draws)
{
    double buckets = 1;
    while (buckets < fmin(4 * (double)weights, (double)draws / 2))
        buckets *= 2;
    return buckets;
}

void dv_fill_guide(size_t *guide, const dv_weighted_sampler *sampler)
{
    double width = 1 / sampler->buckets;
    for (size_t bucket = 0, index = 0; bucket < (size_t)sampler->buckets; bucket++) {
        while (sampler->running[index] <= (double)bucket * width * sampler->total)
            index++;
        guide[bucket] = index;
    }
}
