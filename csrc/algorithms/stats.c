/* Where a sum overflows or underflows though the answer would not, the series is folded again,
 * scaled by a power of two. That changes no digit, and ordinary data never pays for it. */
#include "algorithms/stats.h"
#include "kernels/single.h"
#include "runtime/dispatch.h"

enum { SHRINK = -600, GROW = 600, SHRINK_WEIGHTS = -64 }; /* exponents */

static void merge_sums(dv_partial *into, const dv_partial *next)
{
    into->sums[0] += next->sums[0];
    into->sums[1] += next->sums[1];
}

static dv_partial sums(dv_run *run, dv_block_kernel *kernel, dv_series values)
{
    return dv_fold(run, (dv_reducer){kernel, merge_sums, DV_SUM_COST}, values, NULL);
}

static dv_series scaled(dv_series series, int exponent)
{
    series.exponent += exponent;
    return series;
}

static double unscaled(double result, int exponent)
{
    return exponent ? ldexp(result, -exponent) : result;
}

static double sum_divided(dv_run *run, dv_series values, double divisor)
{
    double total = sums(run, dv_kernels->stats_sum, values).sums[0];
    int exponent = isfinite(total) ? 0 : SHRINK;
    if (exponent)
        total = sums(run, dv_kernels->stats_sum, scaled(values, exponent)).sums[0];
    return unscaled(total / divisor, exponent);
}

void dv_sum(dv_run *run, double *out, size_t step, dv_series values, const void *params)
{
    (void)step, (void)params;
    *out = sum_divided(run, values, 1);
}

void dv_mean(dv_run *run, double *out, size_t step, dv_series values, const void *params)
{
    (void)step, (void)params;
    *out = sum_divided(run, values, (double)values.count);
}

void dv_rms(dv_run *run, double *out, size_t step, dv_series values, const void *params)
{
    (void)step, (void)params;
    double squares = sums(run, dv_kernels->stats_squares, values).sums[0];
    int exponent = isinf(squares) ? SHRINK : squares < DV_UNDERFLOW_SUM ? GROW : 0;
    if (exponent)
        squares = sums(run, dv_kernels->stats_squares, scaled(values, exponent)).sums[0];
    *out = unscaled(sqrt(squares / (double)values.count), exponent);
}

void dv_merge_spreads(dv_partial *into, const dv_partial *next)
{
    double count = into->spread.count + next->spread.count, share = next->spread.count / count;
    double gap =
        (next->spread.origin - into->spread.origin) + (next->spread.offset - into->spread.offset);
    into->spread.squares += next->spread.squares + gap * gap * (into->spread.count * share);
    into->spread.offset += gap * share;
    into->spread.count = count;
}

void dv_std(dv_run *run, double *out, size_t step, dv_series values, const void *params)
{
    (void)step, (void)params;
    dv_reducer spread = {dv_kernels->stats_spread, dv_merge_spreads, DV_SUM_COST};
    dv_partial folded = dv_fold(run, spread, values, NULL);
    bool may_underflow = folded.spread.squares < DV_UNDERFLOW_SUM &&
                         fabs(folded.spread.origin) < DV_UNDERFLOW_ORIGIN;
    int exponent = !isfinite(folded.spread.squares) ? SHRINK : may_underflow ? GROW : 0;
    if (exponent)
        folded = dv_fold(run, spread, scaled(values, exponent), NULL);
    *out = unscaled(sqrt(folded.spread.squares / (double)values.count), exponent);
}

static void merge_wholes(dv_partial *into, const dv_partial *next)
{
    into->whole = dv_int128_add(into->whole, next->whole);
}

/* A block of int32 sums to less than 2^53, so doubles hold it exactly. */
static void sum_int32(dv_partial *out, const double *values, const double *weights, size_t count)
{
    dv_kernels->stats_sum(out, values, weights, count);
    int64_t total = (int64_t)out->sums[0];
    out->whole = (dv_int128){(uint64_t)total, total < 0 ? UINT64_MAX : 0};
}

static dv_int128 whole_sum(dv_run *run, dv_series values, dv_type type)
{
    dv_block_kernel *kernel = type == DV_INT32   ? sum_int32
                              : type == DV_INT64 ? dv_kernels->stats_sum_int64
                                                 : dv_kernels->stats_sum_uint64;
    return dv_fold(run, (dv_reducer){kernel, merge_wholes, DV_SUM_COST}, values, NULL).whole;
}

void dv_integer_sum(dv_run *run, double *out, size_t step, dv_series values, const void *params)
{
    (void)step;
    dv_type type = *(const dv_type *)params;
    dv_int128 total = whole_sum(run, values, type);
    if (total.high != (type == DV_UINT64 ? 0 : 0 - (total.low >> 63)))
        dv_fail(run, DV_NO_RESULT);
    memcpy(out, &total.low, sizeof total.low);
}

void dv_integer_mean(dv_run *run, double *out, size_t step, dv_series values, const void *params)
{
    (void)step;
    dv_int128 total = whole_sum(run, values, *(const dv_type *)params);
    /* Read as signed, the low word is the whole total whenever that fits. */
    double high = (double)(int64_t)(total.high + (total.low >> 63)) * 0x1p64;
    *out = (high + (double)(int64_t)total.low) / (double)values.count;
}

static dv_partial weigh(dv_run *run, dv_series values, dv_series weights)
{
    dv_reducer weighted = {dv_kernels->stats_weighted, merge_sums, 2 * DV_SUM_COST};
    return dv_fold(run, weighted, values, &weights);
}

/* The weights, scaled to sum to just under 1. */
static dv_series balanced(dv_run *run, dv_series weights, double total)
{
    if (isinf(total)) {
        weights = scaled(weights, SHRINK_WEIGHTS);
        total = weigh(run, weights, weights).sums[1];
    }
    int exponent = 0;
    if (isfinite(total))
        frexp(total, &exponent);
    return scaled(weights, -exponent);
}

void dv_weighted_mean(dv_run *run, double *out, size_t step, dv_series values, const void *params)
{
    (void)step;
    dv_series weights = *(const dv_series *)params;
    dv_partial folded = weigh(run, values, weights);
    double top = folded.sums[0], total = folded.sums[1];
    if (total == 0)
        dv_fail(run, DV_NO_RESULT);
    else if (!isfinite(top) || isinf(total) || (fabs(top) < DV_UNDERFLOW_SUM && total < 0.5))
        folded = weigh(run, values, balanced(run, weights, total));
    *out = folded.sums[0] / folded.sums[1];
}

dv_shares dv_plan_shares(dv_run *run, dv_series weights)
{
    double total = weigh(run, weights, weights).sums[1];
    if (total == 0)
        dv_fail(run, DV_NO_RESULT);
    if (!isinf(total))
        return (dv_shares){1, total};
    weights = scaled(weights, SHRINK_WEIGHTS);
    return (dv_shares){ldexp(1, SHRINK_WEIGHTS), weigh(run, weights, weights).sums[1]};
}

void dv_circular_mean(dv_run *run, double *out, size_t step, dv_series values, const void *params)
{
    (void)params;
    dv_reducer directions = {dv_kernels->stats_directions, merge_sums, DV_CIRCULAR_COST};
    dv_partial folded = dv_fold(run, directions, values, NULL);
    double x = folded.sums[0], y = folded.sums[1];
    double strength = sqrt(x * x + y * y) / (double)values.count;
    out[0] = strength > 1e-8 ? dv_atan2(y, x) : NAN;
    out[step] = strength > 1 ? 1 : strength;
}

static void merge_extents(dv_partial *into, const dv_partial *next)
{
    if (next->extent.low < into->extent.low || isnan(next->extent.low))
        into->extent.low = next->extent.low;
    if (next->extent.high > into->extent.high || isnan(next->extent.high))
        into->extent.high = next->extent.high;
}

dv_remap dv_plan_remap(dv_run *run, dv_series values, double low, double high)
{
    dv_reducer extent = {dv_kernels->stats_extent, merge_extents, DV_SUM_COST};
    dv_partial folded = dv_fold(run, extent, values, NULL);
    double least = folded.extent.low, most = folded.extent.high;
    double in_scale = isinf(most - least) ? 0.5 : 1, out_scale = isinf(high - low) ? 2 : 1;
    double span = least == most ? 1 : most * in_scale - least * in_scale;
    return (dv_remap){in_scale,  least * in_scale, span,
                      out_scale, low / out_scale,  high / out_scale};
}
