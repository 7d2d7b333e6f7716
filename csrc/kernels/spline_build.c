/* From a spline's points to its tables, by the engine's rules. */
#include "kernels/loop.h"
#include "kernels/spline.h"
#include "simd/cubic.h"
#include "simd/quat.h"

/* Where an open spline has no further point, these stay at the last one. */
static size_t knot_before(const dv_knots *knots, size_t i)
{
    return i > 0 ? i - 1 : knots->closed ? knots->count - 1 : 0;
}

static size_t knot_after(const dv_knots *knots, size_t i)
{
    return i + 1 < knots->count ? i + 1 : knots->closed ? 0 : i;
}

static dv_vec3 triple_at(const double *triples, size_t i)
{
    return (dv_vec3){triples[3 * i], triples[3 * i + 1], triples[3 * i + 2]};
}

static dv_vec3 knot_chord(const dv_knots *knots, size_t from, size_t to)
{
    return dv_vec3_sub(triple_at(knots->points, to), triple_at(knots->points, from));
}

static bool is_smooth(const dv_knots *knots, size_t i)
{
    return knots->types[i] == DV_POINT_CURVE || knots->types[i] == DV_POINT_CUSTOM;
}

static dv_vec3 knot_tangent(const dv_knots *knots, size_t i, bool arriving)
{
    size_t before = knot_before(knots, i), after = knot_after(knots, i);
    if (knots->types[i] == DV_POINT_CUSTOM)
        return triple_at(arriving ? knots->arrive : knots->leave, i);
    if (knots->types[i] == DV_POINT_CONSTANT)
        return (dv_vec3){0, 0, 0};
    if (knots->types[i] == DV_POINT_LINEAR) /* a curve before it ends along its line */
        return arriving && !is_smooth(knots, before) ? knot_chord(knots, before, i)
                                                     : knot_chord(knots, i, after);
    if (!is_smooth(knots, before))
        return knot_tangent(knots, before, arriving);
    dv_vec3 sum = dv_vec3_add(knot_chord(knots, before, i), knot_chord(knots, i, after));
    return dv_vec3_scale(sum, before == i || after == i ? 1 : 0.5);
}

/* Generates the rows of cubics. */
static void spline_cubics(const dv_batch *batch)
{
    const dv_knots *knots = batch->params;
    size_t segments = knots->count - !knots->closed;
    for (size_t row = 0; row < batch->count; row++) {
        size_t segment = dv_min_size(batch->first + row, segments), i = segment % knots->count;
        dv_vec3 chord = knot_chord(knots, i, knot_after(knots, i));
        dv_cubic cubic = {.d = triple_at(knots->points, i)};
        if (segment == segments) {
            cubic.c = knot_tangent(knots, i, true);
        } else if (knots->types[i] == DV_POINT_LINEAR) {
            cubic.c = chord;
        } else if (is_smooth(knots, i)) { /* Hermite's, by how far each tangent is off the chord */
            cubic.c = knot_tangent(knots, i, false);
            dv_vec3 leave = dv_vec3_sub(cubic.c, chord);
            dv_vec3 arrive = dv_vec3_sub(knot_tangent(knots, knot_after(knots, i), true), chord);
            cubic.a = dv_vec3_add(leave, arrive);
            cubic.b = dv_vec3_advance(dv_vec3_scale(arrive, -1), leave, -2);
        }
        ((dv_cubic *)batch->out[0])[row] = cubic;
    }
}

/* From t = 0 to `end`, by one five-point Gauss-Legendre sum, as the engine measures. */
DV_SIMD_INLINE wd cubic_length(const wcubic *cubic, wvec3 scale, wd end)
{
    static const double NODES[] = {0, -0.5384693101056831, 0.5384693101056831, -0.906179845938664,
                                   0.906179845938664};
    static const double WEIGHTS[] = {0.5688888888888889, 0.47862867049936647, 0.47862867049936647,
                                     0.23692688505618908, 0.23692688505618908};
    wd half = wd_scale(end, 0.5), sum = wd_zero();
    for (size_t k = 0; k < DV_LENGTH(NODES); k++) {
        wvec3 tangent = wcubic_tangent(cubic, wd_scale(half, 1 + NODES[k]));
        sum = wd_add(sum, wd_scale(wvec3_length(wvec3_times(tangent, scale)), WEIGHTS[k]));
    }
    return wd_mul(sum, half);
}

/* Generates, for each step of each segment, the length from the segment's start to the step's end.
 * A constant segment has no length until it jumps. */
static void spline_lengths(const dv_batch *batch)
{
    const dv_spline_measure *measure = batch->params;
    const dv_spline *spline = &measure->spline;
    wvec3 scale = wvec3_splat(measure->scale);
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        dv_indices at;
        double steps[WD_LANES];
        for (size_t k = 0; k < WD_LANES; k++) {
            size_t row = dv_min_size(batch->first + i + k, spline->segments * spline->steps - 1);
            at.row[k] = row / spline->steps;
            steps[k] = (double)(row % spline->steps + 1);
        }
        wcubic cubic = wcubic_gather(spline->cubics, at);
        wvec3 next = wvec3_gather(&spline->cubics[1].d.x, DV_CUBIC_WIDTH, at);
        wd chord = wvec3_length(wvec3_times(wvec3_sub(next, cubic.d), scale));
        wd end = wd_div(wd_load(steps), wd_splat((double)spline->steps));
        wd length = cubic_length(&cubic, scale, end);

        /* A straight segment is exactly as long as its chord, so that a spacing can divide it. */
        wm straight = wd_less_equal(wd_abs(wd_sub(length, chord)), wd_scale(chord, 0x1p-47));
        wm jumps = wd_equal(wd_gather(measure->types, 1, at), wd_splat(DV_POINT_CONSTANT));
        wm whole = wm_and(wd_equal(end, wd_splat(1)), wm_or(straight, jumps));
        wd_store((double *)batch->out[0] + i, wd_select(whole, chord, length));
    }
}

/* The logarithm of from^-1 to, in radians. As in the engine, it may take the long way round. */
DV_SIMD_INLINE wvec3 turn_between(wquat from, wquat to)
{
    wquat turn = wquat_product(wquat_conjugate(from), to);
    wd sine = wvec3_length(wquat_xyz(turn));
    wd ratio = wd_div(wd_scale(wd_atan2(sine, turn.w), DV_PI / 180), sine);
    return wvec3_mul(wquat_xyz(turn), wd_select(wd_less(sine, wd_splat(1e-8)), wd_splat(1), ratio));
}

/* Each point's rotation, those before and after it, and the number of segments that those two span,
 * to its squad control. The engine divides by that span, and leaves the result unnormalised. */
static void spline_controls(const dv_batch *batch)
{
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wquat own = wquat_load(batch->in[0] + 4 * i);
        wvec3 bend = wvec3_add(turn_between(own, wquat_load(batch->in[1] + 4 * i)),
                               turn_between(own, wquat_load(batch->in[2] + 4 * i)));
        wd size = wvec3_length(bend), sine, cosine;
        wd_sincos(&sine, &cosine, wd_scale(size, -90 / DV_PI));
        bend = wvec3_mul(bend, wd_keep(wd_less(wd_zero(), size), wd_div(sine, size)));
        wquat control = wquat_product(own, (wquat){bend.x, bend.y, bend.z, cosine});
        wquat_store((double *)batch->out[0] + 4 * i, wquat_div(control, wd_load(batch->in[3] + i)));
    }
}
