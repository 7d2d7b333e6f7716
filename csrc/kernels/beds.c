/* The height of the ground on and beside roads, with a sample to a lane.
 *
 * A sample eases from the height of its foot into the ground. That alone would tear wherever the
 * foot jumps from one stretch to another, which is on the network's medial axis. So the foot's
 * height gives way to Shepard's mean of the roads around, which knows of no foot and is continuous.
 * The mean's share is the `rivalry` of the strongest piece: 1 on the medial axis, and exactly 0
 * beside a lone stretch.
 *
 * A sample on a bed heeds only the beds that it is on, and any other sample only shoulders. Both
 * means tend to the foot's height at a bed's edge, so they meet there. */
#include "kernels/beds.h"
#include "kernels/loop.h"
#include "simd/cubic.h"
#include "simd/quat.h"

#define BED_STEEPEST_BANK 10.0
#define BED_RAMP 10.0          /* centimetres of ramp for each by which two roads' heights differ */
#define BED_LEAST_CONTEST 0.25 /* keeps rounding from making a straight road its own rival */

/* A place on a road, as samples see it. */
typedef struct {
    wvec3 way; /* from the sample; but Z is the world's */
    wd distance;
    wd across; /* from the road's middle to its edge, or from there to the shoulder's end: 0 to 1 */
} bed_place;

typedef struct {
    wvec3 point; /* with a Z of 0 */
    bed_place foot;
    wd half_width, road; /* the foot's */
    wm is_on_bed;
    wd shoulder, spacing;
} bed_samples;

DV_INLINE wd flat_dot(wvec3 a, wvec3 b) { return wd_mul_add(a.x, b.x, wd_mul(a.y, b.y)); }
DV_INLINE wd wd_square(wd a) { return wd_mul(a, a); }
DV_INLINE wd rest_of(wd share) { return wd_sub(wd_splat(1), share); }

/* From 0 to 1, for a whole that is not negative. NaN gives 0. */
DV_INLINE wd share_of(wd part, wd whole)
{
    return wd_min(wd_max(wd_div(part, whole), wd_zero()), wd_splat(1));
}

/* Quaternions to the tilt of their XY planes across their X axes, as xy pairs. */
static void beds_tilts(const dv_batch *batch)
{
    wd steepest = wd_splat(BED_STEEPEST_BANK);
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wd square;
        waxes axes = wquat_stretched_axes(&square, wquat_load(batch->in[0] + 4 * i));
        wd run = wd_sqrt(flat_dot(axes.x, axes.x));
        wd rise = wd_clamp(wd_div(axes.y.z, wd_mul(axes.z.z, run)), wd_negate(steepest), steepest);
        wd each = wd_div(rise, run);
        each = wd_keep(wd_is_finite(each), each);
        wd_store2((double *)batch->out[0] + 2 * i, wd_negate(wd_mul(axes.x.y, each)),
                  wd_mul(axes.x.x, each));
    }
}

static uint64_t beds_reached(const dv_bed_tile *tile, const dv_beds_nearby *nearby, size_t road)
{
    uint64_t reached = 0;
    for (size_t i = 0; i < DV_BED_SAMPLES; i += WD_LANES) {
        wvec3 point = {wd_load(tile->x + i), wd_load(tile->y + i), wd_zero()};
        wm is_near = wd_less(point.z, point.z);
        for (size_t k = 0; k < nearby->count && !wm_all(is_near); k++) {
            const dv_bed_piece *piece = nearby->pieces[k];
            wvec3 way = wvec3_sub(wvec3_splat(piece->curve.d), point);
            wd reach = wd_splat(piece->reach);
            if (piece->road == road)
                is_near = wm_or(is_near, wd_less_equal(flat_dot(way, way), wd_square(reach)));
        }
        reached |= (uint64_t)wm_bits(is_near) << i;
    }
    return reached;
}

/* A banked bed's shoulders start from the heights of its edges. */
DV_INLINE wd banked_height(const bed_place *place, wvec3 tilt, wd half_width)
{
    wd drop = wd_mul(flat_dot(place->way, tilt), share_of(half_width, place->distance));
    return wd_select(wd_equal(drop, wd_zero()), place->way.z, wd_sub(place->way.z, drop));
}

DV_INLINE wd across_of(const bed_samples *at, wd distance, wd half_width)
{
    return share_of(wd_sub(distance, wd_drop(at->is_on_bed, half_width)),
                    wd_select(at->is_on_bed, half_width, at->shoulder));
}

/* The distance from the foot's road at which a sample would be that far across. */
DV_INLINE wd distance_across(const bed_samples *at, wd across)
{
    return wd_select(at->is_on_bed, wd_mul(across, at->half_width),
                     wd_mul_add(across, at->shoulder, at->half_width));
}

/* The piece's closest place, by one step of Newton's method. It lies on the road, so it is never
 * closer than the foot, and it moves continuously with the sample. */
DV_SIMD_INLINE bed_place place_on(const dv_bed_piece *piece, const bed_samples *at)
{
    const dv_cubic *curve = &piece->curve;
    wcubic way = {wvec3_splat(curve->a), wvec3_splat(curve->b), wvec3_splat(curve->c),
                  wvec3_sub(wvec3_splat(curve->d), at->point)};
    wd speed = flat_dot(way.c, way.c);
    wd growth = wd_max(wd_add(speed, wd_scale(flat_dot(way.d, way.b), 2)), wd_scale(speed, 0.25));
    wd back = wd_div(flat_dot(way.d, way.c), wd_max(growth, wd_splat(DBL_MIN)));
    wd t = wd_clamp(wd_negate(back), wd_splat(-0.5), wd_splat(0.5));
    bed_place place = {.way = wcubic_at(&way, t)};
    place.distance = wd_sqrt(flat_dot(place.way, place.way));
    place.across = across_of(at, place.distance, wd_splat(piece->half_width));
    return place;
}

/* From 0 to 1, which it is for a place that is as far across as the foot.
 *
 * Take the circle that touches the road at the foot and passes through the place. The contest is
 * how far the sample has come towards its centre: 0 if the road runs straight on, and 1 on the
 * medial axis. Up to `least`, that centre is out of reach. */
DV_SIMD_INLINE wd rivalry(const bed_place *place, wm is_own, wd least, const bed_samples *at)
{
    const bed_place *foot = &at->foot;
    wvec3 chord = wvec3_sub(place->way, foot->way);
    wd ramp = wd_drop(is_own, wd_scale(chord.z, BED_RAMP));
    wd apart = wd_add(flat_dot(chord, chord), wd_square(ramp));
    wd excess = wd_sub(wd_square(distance_across(at, place->across)), wd_square(foot->distance));
    wd contest = rest_of(wd_div(excess, apart));
    wd by_contest = share_of(wd_sub(contest, least), wd_scale(rest_of(least), 0.5));

    /* By the ratio of their odds, so that a rival fades out at the end of its reach. */
    wd by_odds = share_of(wd_scale(wd_mul(rest_of(place->across), foot->across), 4),
                          wd_mul(rest_of(foot->across), place->across));

    /* A jump of the foot by less than half a square leaves no mark on the grid. */
    wd square = wd_square(at->spacing);
    wd by_size = share_of(wd_sub(wd_scale(apart, 4), square), wd_scale(square, 3));
    return wd_min(by_contest, wd_min(by_odds, by_size));
}

/* Whether a piece surely stays out of a circle. */
DV_INLINE wm stays_out(const dv_bed_piece *piece, wvec3 centre, wd radius)
{
    wvec3 way = wvec3_sub(wvec3_splat(piece->curve.d), centre), run = wvec3_splat(piece->curve.c);
    wd back = wd_scale(flat_dot(way, run), piece->per_square);
    way = wvec3_advance(way, run, wd_clamp(wd_negate(back), wd_splat(-0.5), wd_splat(0.5)));
    return wd_less(wd_square(wd_add(radius, wd_splat(piece->bend))), flat_dot(way, way));
}

/* Pieces of the foot's own road are passed over unless they enter the circle of `least`. */
static wd strongest_rivalry(const bed_samples *at, const dv_beds_nearby *nearby, wm wanted)
{
    wd reached = share_of(at->foot.distance, distance_across(at, wd_splat(1)));
    wd least = wd_max(reached, wd_splat(BED_LEAST_CONTEST)), strongest = wd_zero();
    wd radius = wd_div(at->foot.distance, least);
    wvec3 centre = wvec3_advance(at->point, at->foot.way, rest_of(wd_div(wd_splat(1), least)));
    for (size_t k = 0; k < nearby->count; k++) {
        const dv_bed_piece *piece = nearby->pieces[k];
        wm is_own = wd_equal(at->road, wd_splat((double)piece->road));
        wm may_be = wm_clear(wanted, wm_and(is_own, stays_out(piece, centre, radius)));
        if (wm_any(may_be)) {
            bed_place place = place_on(piece, at);
            strongest = wd_max(wd_keep(may_be, rivalry(&place, is_own, least, at)), strongest);
        }
    }
    return strongest;
}

/* How far the mean of the roads around lies above `level`. Summed along two roads, these weights
 * lead from one to the other much as a smooth step does. */
static wd mean_above(const bed_samples *at, const dv_beds_nearby *nearby, wd level)
{
    wd total = wd_zero(), sum = wd_zero();
    for (size_t k = 0; k < nearby->count; k++) {
        const dv_bed_piece *piece = nearby->pieces[k];
        bed_place place = place_on(piece, at);
        wd weight = wd_div(wd_scale(rest_of(place.across), piece->length),
                           wd_max(wd_square(place.across), wd_splat(1e-30)));
        wvec3 tilt = wvec3_splat((dv_vec3){piece->tilt[0], piece->tilt[1], 0});
        wd above = wd_sub(banked_height(&place, tilt, wd_splat(piece->half_width)), level);
        total = wd_add(total, weight);
        sum = wd_add(sum, wd_keep(wd_less(wd_zero(), weight), wd_mul(above, weight)));
    }
    wd mean = wd_div(sum, total);
    return wd_keep(wd_is_finite(mean), mean);
}

/* The world Z that the shoulder starts from, given that of the foot's own bed. */
static wd blended_level(const bed_samples *at, const dv_beds_nearby *nearby, wm wanted, wd level)
{
    wd strongest = strongest_rivalry(at, nearby, wanted);
    wm is_contested = wd_less(wd_zero(), strongest);
    if (!wm_any(is_contested))
        return level;
    wd share = smooth_step_of((wd[]){strongest, wd_zero(), wd_splat(1)});
    return wd_select(is_contested, wd_mul_add(share, mean_above(at, nearby, level), level), level);
}

DV_INLINE bed_samples load_bed_samples(const dv_bed_tile *tile, size_t i,
                                       const dv_beds_nearby *nearby)
{
    bed_samples at = {.point = {wd_load(tile->x + i), wd_load(tile->y + i), wd_zero()},
                      .half_width = wd_load(tile->half_width + i),
                      .road = wd_load(tile->road + i),
                      .shoulder = wd_splat(nearby->shoulder),
                      .spacing = wd_splat(nearby->spacing)};
    at.foot.way = wvec3_sub(wvec3_load(tile->foot + 3 * i), at.point);
    at.foot.distance = wd_load(tile->distance + i);
    at.is_on_bed = wd_less_equal(at.foot.distance, at.half_width);
    at.foot.across = across_of(&at, at.foot.distance, at.half_width);
    return at;
}

static void beds_shape(dv_bed_tile *tile, const dv_beds_nearby *nearby)
{
    for (size_t i = 0; i < DV_BED_SAMPLES; i += WD_LANES) {
        wd ground = wd_load(tile->height + i), distance = wd_load(tile->distance + i);
        wm wanted = wm_and(wd_is_finite(distance), wd_is_finite(ground));
        if (!wm_any(wanted))
            continue;
        bed_samples at = load_bed_samples(tile, i, nearby);
        wvec3 tilt = wvec3_load_either(tile->tilt + 2 * i, 2);
        wd level = blended_level(&at, nearby, wanted, banked_height(&at.foot, tilt, at.half_width));
        wd bed = wd_sub(level, wd_splat(nearby->base)), reach = wd_add(at.half_width, at.shoulder);
        wd eased = wd_mix(bed, ground, smooth_step_of((wd[]){distance, at.half_width, reach}));
        wd shaped = wd_select(at.is_on_bed, bed, wd_tainted(eased, wd_zero()));
        wd_store(tile->height + i, wd_select(wanted, shaped, ground));
    }
}
