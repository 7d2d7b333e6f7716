/* Measurements between xyz triples. A direction may have any length but zero. A row that is not
 * finite, has no direction where it needs one, or overflows gives NaN or false. */
#include "kernels/loop.h"
#include "simd/trig.h"
#include "simd/vec3.h"

DV_INLINE wvec3 vector_input(const dv_batch *batch, int operand, size_t i)
{
    return wvec3_load(batch->in[operand] + 3 * i);
}

/* The same direction, with a largest component of 1. */
DV_INLINE wvec3 max_normalized(wvec3 a) { return wvec3_div(a, wvec3_largest(a)); }

/* a, b. By the arctangent, as the arccosine loses half its digits near 0 and 180. */
static void vector_angle_between(const dv_batch *batch)
{
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wvec3 a = max_normalized(vector_input(batch, 0, i)),
              b = max_normalized(vector_input(batch, 1, i));
        wvec3 normal = wvec3_cross(a, b);
        wd_store(out + i, wd_atan2(wd_sqrt(wvec3_dot(normal, normal)), wvec3_dot(a, b)));
    }
}

/* The part of a direction across a unit axis; NaN if that is only rounding error. */
DV_INLINE wvec3 across_axis(wvec3 a, wvec3 axis)
{
    a = max_normalized(a);
    a = wvec3_advance(a, axis, wd_negate(wvec3_dot(a, axis)));
    a.x = wd_or_nan(wd_less(wd_splat(32 * DBL_EPSILON), wvec3_largest(a)), a.x);
    return a;
}

/* start, end, axis */
static void vector_signed_angle(const dv_batch *batch)
{
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wvec3 axis = wvec3_unit(vector_input(batch, 2, i));
        wvec3 a = across_axis(vector_input(batch, 0, i), axis);
        wvec3 b = across_axis(vector_input(batch, 1, i), axis);
        wd sine = wd_add(wvec3_dot(axis, wvec3_cross(a, b)), wd_zero()); /* -0 would give -180 */
        wd_store(out + i, wd_atan2(sine, wvec3_dot(a, b)));
    }
}

/* point, apex, axis, half angle, and a distance that is a limit if positive. */
static void vector_in_cone(const dv_batch *batch)
{
    uint8_t *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wvec3 way = wvec3_sub(vector_input(batch, 0, i), vector_input(batch, 1, i));
        wd half_angle = wd_load(batch->in[3] + i), limit = wd_load(batch->in[4] + i), sine, cosine;
        half_angle = wd_tainted(half_angle, wd_taint(limit));
        wd_sincos(&sine, &cosine, wd_clamp(half_angle, wd_zero(), wd_splat(180)));
        wd alignment = wvec3_dot(wvec3_unit(way), wvec3_unit(vector_input(batch, 2, i)));
        wm inside = wd_less_equal(cosine, wd_add(alignment, wd_splat(8 * DBL_EPSILON)));
        wm too_far = wm_and(wd_less(wd_zero(), limit), wd_less(limit, wvec3_length(way)));
        wm_store(out + i, wm_clear(inside, too_far));
    }
}

/* start, end. Equal points have a distance of 0 and no direction. */
static void vector_direction_and_distance(const dv_batch *batch)
{
    double *directions = batch->out[0], *distances = batch->out[1];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wvec3 way = wvec3_sub(vector_input(batch, 1, i), vector_input(batch, 0, i));
        wd distance = wd_tainted(wvec3_length(way), wd_zero());
        wvec3_store(directions + 3 * i, wvec3_tainted(wvec3_unit(way), wd_taint(distance)));
        wd_store(distances + i, distance);
    }
}

/* point, a point of the plane, its normal */
static void vector_plane_distance(const dv_batch *batch)
{
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wvec3 way = wvec3_sub(vector_input(batch, 0, i), vector_input(batch, 1, i));
        wd distance = wvec3_dot(way, wvec3_unit(vector_input(batch, 2, i)));
        wd_store(out + i, wd_tainted(distance, wd_zero()));
    }
}

/* point, angle, pivot. `params` holds the widths of points and pivots; a point keeps its z. */
static void vector_rotate_2d(const dv_batch *batch)
{
    const size_t *widths = batch->params;
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wvec3 point = wvec3_load_either(batch->in[0] + widths[0] * i, widths[0]);
        wvec3 pivot = wvec3_load_either(batch->in[2] + widths[1] * i, widths[1]);
        wd x = wd_sub(point.x, pivot.x), y = wd_sub(point.y, pivot.y), sine, cosine;
        wd_sincos(&sine, &cosine, wd_load(batch->in[1] + i));
        point.x = wd_add(pivot.x, wd_sub(wd_mul(x, cosine), wd_mul(y, sine)));
        point.y = wd_add(pivot.y, wd_add(wd_mul(x, sine), wd_mul(y, cosine)));
        point = wvec3_tainted(point, wd_zero());
        if (widths[0] == 3)
            wvec3_store(out + 3 * i, point);
        else
            wd_store2(out + 2 * i, point.x, point.y);
    }
}
