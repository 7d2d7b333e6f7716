/* Statistics of one block; runtime/fold.c merges the blocks. NaN propagates everywhere but in
 * weights, where all that is not positive and finite counts as zero. */
#include "kernels/stats.h"
#include "kernels/loop.h"
#include "simd/trig.h"

typedef struct {
    wd first, second;
} terms;

/* The two terms that a value and its companion add to the sums. */
typedef terms term_function(wd value, wd companion);

DV_INLINE terms add_terms(terms a, terms b)
{
    return (terms){wd_add(a.first, b.first), wd_add(a.second, b.second)};
}

/* The terms of the values from i on, of which there may be fewer than lanes. A value's companion is
 * its weight, or `constant` if there are none. */
DV_INLINE terms terms_at(term_function *term, const double *values, const double *weights,
                         wd constant, size_t i, size_t left)
{
    terms all =
        term(wd_load_some(values + i, left), weights ? wd_load_some(weights + i, left) : constant);
    if (left >= WD_LANES)
        return all;
    wm real = wd_less(wd_count_from(0), wd_splat((int)left));
    return (terms){wd_keep(real, all.first), wd_keep(real, all.second)};
}

/* In the order of DV_JOIN_ORDER. */
DV_INLINE double join_accumulators(const double a[DV_ACCUMULATORS])
{
    double fours[4];
    for (size_t k = 0; k < 4; k++)
        fours[k] = (a[k] + a[k + 4]) + (a[k + 8] + a[k + 12]);
    return (fours[0] + fours[2]) + (fours[1] + fours[3]);
}

/* Value i goes to accumulator i mod DV_ACCUMULATORS, however many of those a wide value holds. */
DV_INLINE void sum_terms(double sums[2], term_function *term, const double *values,
                         const double *weights, wd constant, size_t count)
{
    enum { GROUPS = DV_ACCUMULATORS / WD_LANES };
    terms totals[GROUPS];
    DV_UNROLL
    for (size_t g = 0; g < GROUPS; g++)
        totals[g] = (terms){wd_zero(), wd_zero()};
    size_t i = 0;
    for (; i + DV_ACCUMULATORS <= count; i += DV_ACCUMULATORS) {
        dv_prefetch(values, 1, i, DV_ACCUMULATORS);
        if (weights)
            dv_prefetch(weights, 1, i, DV_ACCUMULATORS);
        DV_UNROLL
        for (size_t g = 0; g < GROUPS; g++) {
            terms next = terms_at(term, values, weights, constant, i + g * WD_LANES, WD_LANES);
            totals[g] = add_terms(totals[g], next);
        }
    }
    double first[DV_ACCUMULATORS], second[DV_ACCUMULATORS];
    DV_UNROLL
    for (size_t g = 0; g < GROUPS; g++, i += WD_LANES) {
        if (i < count)
            totals[g] =
                add_terms(totals[g], terms_at(term, values, weights, constant, i, count - i));
        wd_store(first + g * WD_LANES, totals[g].first);
        wd_store(second + g * WD_LANES, totals[g].second);
    }
    sums[0] = join_accumulators(first);
    sums[1] = join_accumulators(second);
}

DV_INLINE wd usable_weight(wd weight)
{
    return wd_keep(wd_less(weight, wd_splat(INFINITY)), wd_max(weight, wd_zero()));
}

DV_INLINE terms plain_term(wd value, wd zero) { return (terms){value, zero}; }
DV_INLINE terms square_term(wd value, wd zero) { return (terms){wd_mul(value, value), zero}; }

DV_INLINE terms spread_term(wd value, wd origin)
{
    wd gap = wd_sub(value, origin);
    return (terms){gap, wd_mul(gap, gap)};
}

DV_INLINE terms weighted_term(wd value, wd weight)
{
    weight = usable_weight(weight);
    return (terms){wd_mul(value, weight), weight};
}

DV_INLINE terms direction_term(wd degrees, wd unused)
{
    (void)unused;
    terms unit;
    wd_sincos(&unit.second, &unit.first, degrees);
    return unit;
}

/* sums[0] is the sum. */
static void stats_sum(dv_partial *out, const double *values, const double *weights, size_t count)
{
    (void)weights;
    sum_terms(out->sums, plain_term, values, NULL, wd_zero(), count);
}

/* sums[0] is the sum of squares. */
static void stats_squares(dv_partial *out, const double *values, const double *weights,
                          size_t count)
{
    (void)weights;
    sum_terms(out->sums, square_term, values, NULL, wd_zero(), count);
}

/* sums are those of value times weight, and of the weights. */
static void stats_weighted(dv_partial *out, const double *values, const double *weights,
                           size_t count)
{
    sum_terms(out->sums, weighted_term, values, weights, wd_zero(), count);
}

/* sums are those of the cosines and the sines of angles in degrees. */
static void stats_directions(dv_partial *out, const double *values, const double *weights,
                             size_t count)
{
    (void)weights;
    sum_terms(out->sums, direction_term, values, NULL, wd_zero(), count);
}

/* One pass, measured from the block's first value. Even as an outlier that value adds enough to the
 * spread that the subtraction cancels no more than a factor of `count`. */
static void stats_spread(dv_partial *out, const double *values, const double *weights, size_t count)
{
    (void)weights;
    double sums[2];
    sum_terms(sums, spread_term, values, NULL, wd_splat(values[0]), count);
    *out = dv_spread_of(count, values[0], sums[0], sums[1]);
}

/* The exact sum of 64-bit words, each XORed with `bias`. Their halves are summed apart, so that
 * there is no carry. */
DV_INLINE dv_int128 sum_words(const void *words, size_t count, uint64_t bias)
{
    wn wrappeds = wn_zero(), uppers = wn_zero();
    size_t i = 0;
    for (; i + WD_LANES <= count; i += WD_LANES) {
        wn biased = wn_xor(wn_load((const char *)words + i * sizeof bias), wn_splat(bias));
        wrappeds = wn_add(wrappeds, biased);
        uppers = wn_add(uppers, wn_shift_right(biased, 32));
    }
    uint64_t wrapped = wn_total(wrappeds), upper = wn_total(uppers);
    for (; i < count; i++) {
        uint64_t word;
        memcpy(&word, (const char *)words + i * sizeof word, sizeof word);
        wrapped += word ^ bias;
        upper += (word ^ bias) >> 32;
    }
    return dv_int128_add((dv_int128){upper << 32, upper >> 32},
                         (dv_int128){wrapped - (upper << 32), 0});
}

/* These two read the bits at `values` as integers. */

static void stats_sum_uint64(dv_partial *out, const double *values, const double *weights,
                             size_t count)
{
    (void)weights;
    out->whole = sum_words(values, count, 0);
}

static void stats_sum_int64(dv_partial *out, const double *values, const double *weights,
                            size_t count)
{
    (void)weights;
    /* The bias adds 2^63 to each value; this is minus count times that. */
    dv_int128 excess = {(uint64_t)count << 63, 0 - (uint64_t)(count + 1) / 2};
    out->whole = dv_int128_add(sum_words(values, count, (uint64_t)1 << 63), excess);
}

/* Both bounds are NaN if any value is not finite. */
static void stats_extent(dv_partial *out, const double *values, const double *weights, size_t count)
{
    (void)weights;
    wd low = wd_splat(values[0]), high = low, taints = wd_zero();
    for (size_t i = 0; i < count; i += WD_LANES) {
        wd x = i + WD_LANES <= count ? wd_load(values + i) : wd_load_some(values + i, count - i);
        low = wd_min(low, x);
        high = wd_max(high, x);
        taints = wd_add(taints, wd_taint(x));
    }
    double taint = wm_all(wd_is_finite(taints)) ? 0 : NAN; /* adding 0 also turns -0 into 0 */
    out->extent.low = wd_least(low) + taint;
    out->extent.high = wd_greatest(high) + taint;
}

/* Doubles to doubles, by a dv_remap. Both bounds are reached exactly. */
static void stats_remap(const dv_batch *batch)
{
    const dv_remap map = *(const dv_remap *)batch->params;
    const double *in = batch->in[0];
    double *out = batch->out[0];
    for (size_t i = 0, count = batch->count; i < count; i += WD_LANES) {
        wd gap = wd_sub(wd_scale(wd_load(in + i), map.in_scale), wd_splat(map.origin));
        wd t = wd_div(gap, wd_splat(map.span));
        wd mapped = wd_mul_add(t, wd_splat(map.high - map.low), wd_splat(map.low));
        mapped = wd_select(wd_equal(t, wd_splat(1)), wd_splat(map.high), mapped);
        wd_store(out + i, wd_scale(mapped, map.out_scale));
    }
}

/* Weights to their shares, by a dv_shares. */
static void stats_shares(const dv_batch *batch)
{
    const dv_shares shares = *(const dv_shares *)batch->params;
    const double *in = batch->in[0];
    double *out = batch->out[0];
    for (size_t i = 0, count = batch->count; i < count; i += WD_LANES) {
        wd weight = wd_scale(usable_weight(wd_load(in + i)), shares.scale);
        wd_store(out + i, wd_div(weight, wd_splat(shares.total)));
    }
}
