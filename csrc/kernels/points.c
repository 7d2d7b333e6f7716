/* Point generators. Each has no input and one output of xyz triples. Nothing is carried from one
 * batch to the next, so threads may take them in any order. */
#include "kernels/points.h"
#include "kernels/loop.h"
#include "simd/quat.h"

/* Writes `count` points of one grid line, and behind them the rest of their last group. A group is
 * three wide values, xyzx yzxy zxyz with four lanes, so that nothing has to be shuffled. */
DV_INLINE void grid_line(double *out, size_t column, size_t count, dv_vec3 base, dv_vec3 step)
{
    wd bases[3], steps[3], indices[3];
    for (size_t k = 0; k < 3; k++) {
        dv_indices axis;
        double point[WD_LANES];
        for (size_t lane = 0; lane < WD_LANES; lane++) {
            axis.row[lane] = (k * WD_LANES + lane) % 3;
            point[lane] = (double)((k * WD_LANES + lane) / 3);
        }
        bases[k] = wd_gather((double[]){base.x, base.y, base.z}, 1, axis);
        steps[k] = wd_gather((double[]){step.x, step.y, step.z}, 1, axis);
        indices[k] = wd_add(wd_splat((double)(int64_t)column), wd_load(point));
    }
    for (size_t i = 0; i < count; i += WD_LANES) {
        dv_prefetch(out, 3, i, WD_LANES);
        for (size_t k = 0; k < 3; k++) {
            wd_store(out + 3 * i + k * WD_LANES, wd_mul_add(steps[k], indices[k], bases[k]));
            indices[k] = wd_add(indices[k], wd_splat(WD_LANES));
        }
    }
}

static void points_grid(const dv_batch *batch)
{
    const dv_grid grid = *(const dv_grid *)batch->params;
    size_t column = batch->first % grid.columns, line = batch->first / grid.columns;
    size_t row = line % grid.rows, layer = line / grid.rows;
    double *out = batch->out[0];
    for (size_t left = batch->count; left > 0;) {
        dv_vec3 base = dv_vec3_advance(grid.first, grid.steps.z, (double)(int64_t)layer);
        base = dv_vec3_advance(base, grid.steps.y, (double)(int64_t)row);
        size_t count = dv_min_size(left, grid.columns - column);

        /* The next line overwrites what this one spills; the batch's end must not be passed. */
        size_t direct = dv_min_size(count, left - left % WD_LANES);
        grid_line(out, column, direct, base, grid.steps.x);
        for (size_t i = direct; i < count; i++) {
            dv_vec3 point = dv_vec3_advance(base, grid.steps.x, (double)(int64_t)(column + i));
            memcpy(out + 3 * i, &point, sizeof point);
        }

        out += 3 * count;
        left -= count;
        column = 0;
        if (++row == grid.rows)
            row = 0, layer++;
    }
}

/* Both ends are copied exactly. */
static void points_between(const dv_batch *batch)
{
    const dv_segment *segment = batch->params;
    wvec3 start = wvec3_splat(segment->start), end = wvec3_splat(segment->end);
    wvec3 span = wvec3_sub(end, start);
    wd parts = wd_splat(segment->parts);
    wd index = wd_count_from((double)batch->first + segment->skip);
    double *out = batch->out[0];
    for (size_t i = 0, count = batch->count; i < count; i += WD_LANES) {
        wvec3 point = wvec3_advance(start, span, wd_div(index, parts));
        wvec3_store(out + 3 * i, wvec3_select(wd_equal(index, parts), end, point));
        index = wd_add(index, wd_splat(WD_LANES));
    }
}

static void points_arc(const dv_batch *batch)
{
    const dv_round *arc = batch->params;
    wvec3 center = wvec3_splat(arc->center);
    wvec3 x = wvec3_splat(arc->axes.x), y = wvec3_splat(arc->axes.y);
    wd start = wd_splat(arc->start), step = wd_splat(arc->step);
    wd index = wd_count_from((double)batch->first);
    double *out = batch->out[0];
    for (size_t i = 0, count = batch->count; i < count; i += WD_LANES) {
        wd sine, cosine;
        wd_sincos(&sine, &cosine, wd_mul_add(index, step, start));
        wvec3_store(out + 3 * i, wvec3_advance(wvec3_advance(center, x, cosine), y, sine));
        index = wd_add(index, wd_splat(WD_LANES));
    }
}

/* The one generator of quaternions, for the transforms on an arc. */
static void points_yaws(const dv_batch *batch)
{
    const dv_yaws *yaws = batch->params;
    wquat level = wquat_splat(yaws->level), turned = wquat_splat(yaws->turned);
    wd start = wd_splat(yaws->start / 2), step = wd_splat(yaws->step / 2);
    double *out = batch->out[0];
    for (size_t i = 0, count = batch->count; i < count; i += WD_LANES) {
        wd sine, cosine;
        wd_sincos(&sine, &cosine,
                  wd_mul_add(wd_count_from((double)(batch->first + i)), step, start));
        wquat_store(out + 4 * i, wquat_weigh(level, cosine, turned, sine));
    }
}

/* The golden-angle spiral. A batch turns its axes to its first point's angle; the rest of each
 * angle is then the same in every batch, and its sine and cosine come from a table. */

static double spiral_sine[DV_TILE], spiral_cosine[DV_TILE];

/* Index times the golden angle, in [0, 360]. The constant is the double that the plugin gets for
 * pi (3 - sqrt 5), in 2^-64 of a turn, so whole turns overflow away without any rounding. */
DV_INLINE double spiral_degrees(uint64_t index)
{
    return (double)(int64_t)(index * 0x61C8864680B580E2u >> 1) * (360 * 0x1p-63);
}

static void points_prepare(void)
{
    double degrees[DV_TILE];
    for (size_t i = 0; i < DV_TILE; i++)
        degrees[i] = spiral_degrees(i);
    for (size_t i = 0; i < DV_TILE; i += WD_LANES) {
        wd sine, cosine;
        wd_sincos(&sine, &cosine, wd_load(degrees + i));
        wd_store(spiral_sine + i, sine);
        wd_store(spiral_cosine + i, cosine);
    }
}

DV_INLINE waxes spiral_axes(const dv_round *spiral, size_t first, double scale)
{
    wd sine, cosine;
    wd_sincos(&sine, &cosine, wd_splat(spiral->start + spiral_degrees(first)));
    wvec3 zero = wvec3_splat((dv_vec3){0, 0, 0});
    wvec3 x = wvec3_splat(dv_vec3_scale(spiral->axes.x, scale));
    wvec3 y = wvec3_splat(dv_vec3_scale(spiral->axes.y, scale));
    return (waxes){wvec3_advance(wvec3_advance(zero, x, cosine), y, sine),
                   wvec3_advance(wvec3_advance(zero, y, cosine), x, wd_negate(sine)),
                   wvec3_splat(dv_vec3_scale(spiral->axes.z, scale))};
}

DV_INLINE wvec3 spiral_point(wvec3 center, const waxes *axes, wd radius, size_t i)
{
    wvec3 point = wvec3_advance(center, axes->x, wd_mul(radius, wd_load(spiral_cosine + i)));
    return wvec3_advance(point, axes->y, wd_mul(radius, wd_load(spiral_sine + i)));
}

/* Vogel's sunflower: point i lies sqrt((i + 1/2) / count) of the way to the rim. */
static void points_disc(const dv_batch *batch)
{
    const dv_round *disc = batch->params;
    wvec3 center = wvec3_splat(disc->center);
    waxes axes = spiral_axes(disc, batch->first, 1 / sqrt(disc->count));
    wd area = wd_count_from((double)batch->first + 0.5);
    double *out = batch->out[0];
    for (size_t i = 0, count = batch->count; i < count; i += WD_LANES) {
        wvec3_store(out + 3 * i, spiral_point(center, &axes, wd_sqrt(area), i));
        area = wd_add(area, wd_splat(WD_LANES));
    }
}

/* The Fibonacci sphere, from the top down. On a sphere of radius `count` the heights are the whole
 * numbers count - 1 - 2i, which spares a division and keeps the rings at the poles accurate. */
static void points_sphere(const dv_batch *batch)
{
    const dv_round *sphere = batch->params;
    wvec3 center = wvec3_splat(sphere->center);
    waxes axes = spiral_axes(sphere, batch->first, 1 / sphere->count);
    wd from_top = wd_scale(wd_count_from((double)batch->first + 0.5), 2);
    wd height = wd_sub(wd_splat(sphere->count), from_top), diameter = wd_splat(2 * sphere->count);
    wd drop = wd_splat(2 * WD_LANES);
    double *out = batch->out[0], rings[DV_TILE];
    size_t count = batch->count;
    for (size_t i = 0; i < count + DV_LAG; i += WD_LANES) {
        if (dv_is_due(i, 0, count)) {
            dv_prefetch(out, 3, i, WD_LANES);
            wd_store(rings + i, wd_sqrt(wd_mul(from_top, wd_sub(diameter, from_top))));
            from_top = wd_add(from_top, drop);
        }
        if (dv_is_due(i, 1, count)) {
            size_t k = i - DV_LAG;
            wvec3 level = wvec3_advance(center, axes.z, height);
            wvec3_store(out + 3 * k, spiral_point(level, &axes, wd_load(rings + k), k));
            height = wd_sub(height, drop);
        }
    }
}
