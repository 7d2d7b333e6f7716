/* The wind of emitters, by the rule in docs/ceiling-and-wind.md. Each place adds up its gusts in
 * their order, so neither batches nor threads change a sum. */
#include "kernels/wind.h"
#include "kernels/loop.h"
#include "simd/exp.h"
#include "simd/vec3.h"

/* A gust, ready to blow. One that went further than half its radius sweeps its whole way; any other
 * blows from its end. */
typedef struct {
    wvec3 end, heading;
    wd length, radius, inverse_radius, falloff, strength, weight;
    bool sweeps, straight;
} wgust;

/* Over the gusts that reach a place: the sum of their winds times their radii, and the largest. */
typedef struct {
    wvec3 sum;
    wd largest;
} wind_sum;

/* The plain rule goes over the gusts once. Blending first finds the `largest` radius as it is felt,
 * and then sums winds that are already weighted. */
typedef enum { PLAIN, MEASURING, BLENDING } pass;

DV_INLINE wgust widen_gust(const dv_gust *gust)
{
    dv_vec3 way = dv_vec3_sub(gust->end, gust->start);
    double length = sqrt(dv_vec3_dot(way, way));
    return (wgust){wvec3_splat(gust->end),     wvec3_splat(dv_vec3_scale(way, 1 / length)),
                   wd_splat(length),           wd_splat(gust->radius),
                   wd_splat(1 / gust->radius), wd_splat(gust->falloff),
                   wd_splat(gust->strength),   wd_splat(gust->strength * gust->radius),
                   length > gust->radius / 2,  gust->falloff == 1};
}

/* The way to a place from where a sweeping gust was, halfway between first reaching it and coming
 * closest. From the closest point itself it would not blow along its heading at all. */
DV_SIMD_INLINE wvec3 from_approach(const wgust *gust, wvec3 from_end)
{
    wd ahead = wvec3_dot(from_end, gust->heading);
    wvec3 aside = wvec3_sub(from_end, wvec3_mul(gust->heading, ahead));
    wd reach = wd_sqrt(
        wd_max(wd_sub(wd_mul(gust->radius, gust->radius), wvec3_dot(aside, aside)), wd_zero()));
    wd back = wd_clamp(wd_sub(wd_scale(reach, 0.5), ahead), wd_zero(), gust->length);
    return wvec3_advance(from_end, gust->heading, back);
}

/* Adds a gust to the lanes that are `live`. */
DV_SIMD_INLINE void blow(wind_sum *total, const wgust *gust, wvec3 place, wm live, pass job)
{
    wd one = wd_splat(1);
    wvec3 way = wvec3_sub(place, gust->end);
    if (gust->sweeps)
        way = from_approach(gust, way);
    wd distance = wd_sqrt(wvec3_dot(way, way));
    wd fade = wd_sub(one, wd_mul(distance, gust->inverse_radius));
    wm reached = wm_and(live, wd_less(wd_zero(), fade));
    if (!wm_any(reached))
        return;
    if (!gust->straight)
        fade = wd_exp2(wd_max(wd_mul(gust->falloff, wd_log2(wd_abs(fade))), wd_splat(-500)));
    wd level = wd_sub(one, wd_mul(wd_abs(way.z), gust->inverse_radius));
    if (job == MEASURING) {
        wd size = wd_min(wd_mul(wd_mul(wd_abs(gust->strength), level), fade), one);
        total->largest = wd_max(total->largest, wd_keep(reached, wd_mul(gust->radius, size)));
        return;
    }

    wd weight = gust->weight;
    if (job == BLENDING)
        weight = wd_div(weight, wd_max(gust->radius, total->largest));
    wm within = wd_less(distance, wd_splat(1e-6)); /* which has no direction but up */
    way = (wvec3){wd_drop(within, way.x), wd_drop(within, way.y), wd_select(within, one, way.z)};
    way = wvec3_mul(way,
                    wd_mul(wd_div(wd_mul(weight, level), wd_select(within, one, distance)), fade));
    total->sum = wvec3_add(total->sum, (wvec3){wd_keep(reached, way.x), wd_keep(reached, way.y),
                                               wd_keep(reached, way.z)});
    if (job == PLAIN)
        total->largest = wd_max(total->largest, wd_keep(reached, gust->radius));
}

DV_INLINE wvec3 total_wind(const wind_sum *total, bool blends)
{
    wd low = wd_splat(-1), high = wd_splat(1);
    wvec3 wind = total->sum;
    if (!blends)
        wind = wvec3_mul(wind, wd_div(high, wd_max(total->largest, wd_splat(DBL_MIN))));
    return (wvec3){wd_clamp(wind.x, low, high), wd_clamp(wind.y, low, high),
                   wd_clamp(wind.z, low, high)};
}

DV_INLINE void pass_over_points(wind_sum *totals, const dv_batch *batch, pass job)
{
    const dv_wind *wind = batch->params;
    for (size_t g = 0; g < wind->count; g++) {
        wgust gust = widen_gust(&wind->gusts[g]);
        for (size_t i = 0; i < batch->count; i += WD_LANES)
            blow(&totals[i / WD_LANES], &gust, wvec3_load(batch->in[0] + 3 * i),
                 wd_equal(gust.radius, gust.radius), job);
    }
}

/* Any points, to the wind there. Every gust is tried at every point. */
static void wind_at_points(const dv_batch *batch)
{
    bool blends = ((const dv_wind *)batch->params)->blends;
    wind_sum totals[DV_TILE / WD_LANES];
    memset(totals, 0, batch->count / WD_LANES * sizeof *totals);
    if (blends) {
        pass_over_points(totals, batch, MEASURING);
        pass_over_points(totals, batch, BLENDING);
    } else {
        pass_over_points(totals, batch, PLAIN);
    }
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wd taint = wvec3_taint(wvec3_load(batch->in[0] + 3 * i));
        wvec3_store((double *)batch->out[0] + 3 * i,
                    wvec3_tainted(total_wind(&totals[i / WD_LANES], blends), taint));
    }
}

/* The tiles, of `count` that are `pitch` apart, whose centres may be within `reach` of a to b. */
static void find_span(double span[2], double a, double b, double reach, double pitch, size_t count)
{
    a /= pitch, b /= pitch, reach /= fabs(pitch);
    double ends[] = {ceil((a < b ? a : b) - reach - 0.501), floor((a < b ? b : a) + reach + 0.501)};
    for (size_t i = 0; i < 2; i++)
        span[i] = ends[i] > (double)count ? (double)count : ends[i] > 0 ? ends[i] : 0;
}

static void wind_reach(double *row_spans, double *column_spans, const dv_wind *wind)
{
    const dv_tiling *tiling = &wind->tiling;
    memset(row_spans, 0, 2 * dv_round_up(wind->count, WD_LANES) * sizeof(double));
    for (size_t g = 0; g < wind->count; g++) {
        dv_vec3 a = wind->gusts[g].start, b = wind->gusts[g].end;
        double radius = wind->gusts[g].radius;
        double height = (a.z < 0) != (b.z < 0) ? 0 : fabs(a.z) < fabs(b.z) ? fabs(a.z) : fabs(b.z);
        if (!(height < radius))
            continue;
        double reach = sqrt((radius - height) * (radius + height));
        find_span(column_spans + 2 * g, a.x, b.x, reach, tiling->width, tiling->columns);
        if (column_spans[2 * g] < column_spans[2 * g + 1])
            find_span(row_spans + 2 * g, a.y, b.y, reach, tiling->depth, tiling->rows);
    }
}

/* One gust, on those tiles of its block that are in this batch. */
DV_INLINE void blow_on_tiles(wind_sum *totals, const dv_batch *batch, const dv_wind *wind, size_t g,
                             pass job)
{
    const dv_tiling *tiling = &wind->tiling;
    size_t first = batch->first, last = first + batch->count, columns = tiling->columns;
    size_t left = (size_t)wind->column_spans[2 * g], right = (size_t)wind->column_spans[2 * g + 1];
    size_t row = (size_t)wind->row_spans[2 * g], end_row = (size_t)wind->row_spans[2 * g + 1];
    wgust gust = widen_gust(&wind->gusts[g]);
    wd from = wd_splat((double)left), to = wd_splat((double)right);
    for (row = row > first / columns ? row : first / columns;
         row < end_row && row * columns + left < last; row++) {
        size_t line = row * columns, begin = line + left > first ? line + left : first;
        wd y = wd_splat(((double)row + 0.5) * tiling->depth);
        for (size_t i = begin - begin % WD_LANES; i < dv_min_size(line + right, last);
             i += WD_LANES) {
            wd column = wd_count_from((double)((int64_t)i - (int64_t)line) + 0.5);
            wm live = wm_and(wd_less(from, column), wd_less(column, to));
            blow(&totals[(i - first) / WD_LANES], &gust,
                 (wvec3){wd_scale(column, tiling->width), y, wd_zero()}, live, job);
        }
    }
}

/* A gust costs one comparison a batch, and otherwise only what it reaches. */
DV_INLINE void pass_over_tiles(wind_sum *totals, const dv_batch *batch, pass job)
{
    const dv_wind *wind = batch->params;
    wd first_row = wd_splat((double)(batch->first / wind->tiling.columns));
    wd last_row = wd_splat((double)((batch->first + batch->count - 1) / wind->tiling.columns));
    for (size_t g = 0; g < wind->count; g += WD_LANES) {
        wd from, to;
        wd_load2(&from, &to, wind->row_spans + 2 * g);
        unsigned near_by = wm_bits(wm_and(wd_less_equal(from, last_row), wd_less(first_row, to)));
        for (size_t k = 0; near_by >> k; k++) {
            if (near_by >> k & 1)
                blow_on_tiles(totals, batch, wind, g + k, job);
        }
    }
}

/* Generates the wind at each tile, row by row. */
static void wind_on_tiles(const dv_batch *batch)
{
    bool blends = ((const dv_wind *)batch->params)->blends;
    wind_sum totals[DV_TILE / WD_LANES];
    memset(totals, 0, batch->count / WD_LANES * sizeof *totals);
    if (blends) {
        pass_over_tiles(totals, batch, MEASURING);
        pass_over_tiles(totals, batch, BLENDING);
    } else {
        pass_over_tiles(totals, batch, PLAIN);
    }
    for (size_t i = 0; i < batch->count; i += WD_LANES)
        wvec3_store((double *)batch->out[0] + 3 * i, total_wind(&totals[i / WD_LANES], blends));
}
