/* The ground under points, and ground made of noise. Only a point's X and Y are read, and one that
 * is not finite gives NaN. */
#include "kernels/heightfield.h"
#include "kernels/loop.h"
#include "simd/quat.h"

/* The square of the grid that each row of a batch lies in, and where in it. */
typedef struct {
    double corner[DV_TILE]; /* index of its first sample */
    double u[DV_TILE], v[DV_TILE];
} ground_squares;

DV_INLINE wd sample_place(const dv_grid_axis *axis, wd index)
{
    return wd_mul_add(index, wd_splat(axis->spacing), wd_splat(axis->origin));
}

/* The share of the way through an interval, and in `index` which one that is. The share is measured
 * from the sample's own place, so a piece of a terrain gives the bits that the whole gives. */
DV_INLINE wd locate_on_axis(wd *index, const dv_grid_axis *axis, wd at, bool clamp)
{
    wd origin = wd_splat(axis->origin), last = wd_splat((double)(axis->samples - 1));
    wd one = wd_splat(1), nearest = wd_round(wd_scale(wd_sub(at, origin), 1 / axis->spacing));
    wd before = wd_sub(nearest, wd_keep(wd_less(at, sample_place(axis, nearest)), one));
    *index = wd_min(wd_max(before, wd_zero()), wd_sub(last, one)); /* NaN gives 0 */
    wd share = wd_div(wd_sub(at, sample_place(axis, *index)), wd_splat(axis->spacing));
    wm within = wm_and(wd_less_equal(origin, at), wd_less_equal(at, sample_place(axis, last)));
    return wd_or_nan(clamp ? wd_is_finite(at) : within, wd_saturate(share));
}

/* A pass of its own, so that the samples are on their way from memory before they are needed. */
static void locate_squares(ground_squares *squares, const dv_batch *batch)
{
    const dv_heightfield field = *(const dv_heightfield *)batch->params;
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wvec3 point = wvec3_load_either(batch->in[0] + i * field.width, field.width);
        wd column, row;
        wd_store(squares->u + i, locate_on_axis(&column, &field.x, point.x, field.clamp));
        wd_store(squares->v + i, locate_on_axis(&row, &field.y, point.y, field.clamp));
        wd_store(squares->corner + i, wd_add(wd_scale(row, (double)field.x.samples), column));
        for (size_t k = i; k < i + WD_LANES; k++) {
            const double *first = field.heights + (int64_t)squares->corner[k];
            dv_prefetch_line((uintptr_t)first);
            dv_prefetch_line((uintptr_t)(first + field.x.samples));
        }
    }
}

/* The samples of the squares that start at these indices: a and b in one row, c and d in the next.
 */
DV_INLINE void gather_corners(wd *a, wd *b, wd *c, wd *d, const dv_heightfield *field,
                              const double *corners)
{
    dv_indices at;
    for (size_t k = 0; k < WD_LANES; k++)
        at.row[k] = (size_t)(int64_t)corners[k];
    wd_gather2(a, b, field->heights, 1, at);
    wd_gather2(c, d, field->heights + field->x.samples, 1, at);
}

/* The surface's height, and its rise for each centimetre of X and of Y. */
typedef struct {
    wd height, rise_x, rise_y;
} wground;

DV_INLINE wground ground_at(const dv_heightfield *field, const ground_squares *squares, size_t i)
{
    wd a, b, c, d;
    gather_corners(&a, &b, &c, &d, field, squares->corner + i);
    wd u = wd_load(squares->u + i), v = wd_load(squares->v + i);
    wd low = wd_mix(a, b, u), high = wd_mix(c, d, u);
    wd taint = wd_add(wd_taint(wd_add(wd_add(a, b), wd_add(c, d))), wd_taint(wd_add(u, v)));
    wd across = wd_mix(wd_sub(b, a), wd_sub(d, c), v);
    return (wground){wd_add(wd_add(wd_mix(low, high, v), wd_splat(field->base)), taint),
                     wd_add(wd_div(across, wd_splat(field->x.spacing)), taint),
                     wd_add(wd_div(wd_sub(high, low), wd_splat(field->y.spacing)), taint)};
}

DV_INLINE wd steepness_of(wground ground)
{
    return wvec3_length((wvec3){ground.rise_x, ground.rise_y, wd_zero()});
}

static void heightfield_heights(const dv_batch *batch)
{
    const dv_heightfield field = *(const dv_heightfield *)batch->params;
    ground_squares squares;
    locate_squares(&squares, batch);
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES)
        wd_store(out + i, ground_at(&field, &squares, i).height);
}

/* Unit vectors that point up. */
static void heightfield_normals(const dv_batch *batch)
{
    const dv_heightfield field = *(const dv_heightfield *)batch->params;
    ground_squares squares;
    locate_squares(&squares, batch);
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wground ground = ground_at(&field, &squares, i);
        wvec3 up = {wd_sub(wd_zero(), ground.rise_x), wd_sub(wd_zero(), ground.rise_y),
                    wd_splat(1)};
        wvec3_store(out + 3 * i, wvec3_div(up, wvec3_length(up)));
    }
}

/* Degrees from level. */
static void heightfield_slopes(const dv_batch *batch)
{
    const dv_heightfield field = *(const dv_heightfield *)batch->params;
    ground_squares squares;
    locate_squares(&squares, batch);
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES)
        wd_store(out + i, steepness_of(ground_at(&field, &squares, i)));
    for (size_t i = 0; i < batch->count; i += WD_LANES)
        wd_store(out + i, wd_atan2(wd_load(out + i), wd_splat(1)));
}

/* To xyz triples with the same X and Y. */
static void heightfield_drape(const dv_batch *batch)
{
    const dv_heightfield field = *(const dv_heightfield *)batch->params;
    ground_squares squares;
    locate_squares(&squares, batch);
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wvec3 point = wvec3_load_either(batch->in[0] + i * field.width, field.width);
        point.z = wd_add(ground_at(&field, &squares, i).height, wd_splat(field.amount));
        wvec3_store(out + 3 * i, point);
    }
}

/* Points and quaternions, to those turned further about the level axis that takes Z to the normal.
 */
static void heightfield_align(const dv_batch *batch)
{
    const dv_heightfield field = *(const dv_heightfield *)batch->params;
    ground_squares squares;
    locate_squares(&squares, batch);
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wground ground = ground_at(&field, &squares, i);
        wd sine, cosine, steepness = steepness_of(ground);
        wd_sincos(&sine, &cosine, wd_scale(wd_atan2(steepness, wd_splat(1)), field.amount / 2));
        wd each = wd_div(sine, wd_max(wd_splat(DBL_MIN), steepness));
        wquat lean = {wd_mul(ground.rise_y, each), wd_negate(wd_mul(ground.rise_x, each)),
                      wd_zero(), cosine};
        wquat_store(out + 4 * i, wquat_product(lean, wquat_load(batch->in[1] + 4 * i)));
    }
}

/* Quaternions to their twists about Z, or to no turn if they are upside down. A lean scales Z and W
 * alike, so their ratio changes by rounding alone. With its last bits dropped, a twist that has
 * leant comes back exactly. */
static void heightfield_upright(const dv_batch *batch)
{
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wquat q = wquat_load(batch->in[0] + 4 * i);
        wd larger = wd_max(wd_abs(q.z), wd_abs(q.w));
        wquat twist = {wd_zero(), wd_zero(), wd_round(wd_scale(wd_div(q.z, larger), 0x1p46)),
                       wd_round(wd_scale(wd_div(q.w, larger), 0x1p46))};
        twist = wquat_select(wd_equal(larger, wd_zero()), wquat_identity(), twist);
        wquat_store(out + 4 * i, wquat_div(twist, wquat_length(twist)));
    }
}

/* The xy pairs of `count` samples from `first` on, row by row. May write a wide value too many. */
static void list_places(double *out, size_t first, size_t count, dv_grid_axis x, dv_grid_axis y)
{
    size_t row = first / x.samples, column = first % x.samples;
    for (size_t done = 0; done < count; row++, column = 0) {
        size_t length = dv_min_size(x.samples - column, count - done);
        wd columns = wd_count_from((double)column), at_y = sample_place(&y, wd_splat((double)row));
        for (size_t i = 0; i < length; i += WD_LANES) {
            wd_store2(out + 2 * (done + i), sample_place(&x, columns), at_y);
            columns = wd_add(columns, wd_splat(WD_LANES));
        }
        done += length;
    }
}

/* Generates the heights of a dv_fractal_field, row by row. */
static void heightfield_fractal(const dv_batch *batch)
{
    const dv_fractal_field *field = batch->params;
    double places[2 * (DV_TILE + WD_LANES)], *out = batch->out[0];
    list_places(places, batch->first, batch->count, field->x, field->y);
    fractal_noise(
        &(dv_batch){.out = {out}, .in = {places}, .count = batch->count, .params = &field->noise});
    wd amplitude = wd_splat(field->amplitude);
    for (size_t i = 0; i < batch->count; i += WD_LANES)
        wd_store(out + i, wd_mul(amplitude, wd_load(out + i)));
}

/* Where t is 0 or 1, the other end may be a hole. */
DV_INLINE wd mix_samples(wd a, wd b, wd t)
{
    return wd_select(wd_equal(t, wd_zero()), a, wd_mix(a, b, t));
}

/* Generates the heights of a dv_resampled_field, row by row. */
static void heightfield_resample(const dv_batch *batch)
{
    const dv_resampled_field *field = batch->params;
    double places[2 * (DV_TILE + WD_LANES)], *out = batch->out[0];
    list_places(places, batch->first, batch->count, field->x, field->y);
    ground_squares squares;
    locate_squares(&squares,
                   &(dv_batch){.in = {places}, .count = batch->count, .params = &field->source});
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wd a, b, c, d, u = wd_load(squares.u + i), v = wd_load(squares.v + i);
        gather_corners(&a, &b, &c, &d, &field->source, squares.corner + i);
        wd_store(out + i, mix_samples(mix_samples(a, b, u), mix_samples(c, d, u), v));
    }
}
