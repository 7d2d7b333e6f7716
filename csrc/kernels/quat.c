/* Rotations in batches: (pitch, yaw, roll) triples in degrees and xyzw quaternions.
 * A row that is not finite, or a quaternion of no length, gives NaN throughout. */
#include "simd/quat.h"
#include "kernels/loop.h"
#include "simd/slerp.h"

static void quat_from_rotator(const dv_batch *batch)
{
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES)
        wquat_store(out + 4 * i, wquat_from_rotator(wvec3_load(batch->in[0] + 3 * i)));
}

static void quat_unit(const dv_batch *batch)
{
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES)
        wquat_store(out + 4 * i, wquat_unit(wquat_load(batch->in[0] + 4 * i)));
}

/* Within 0.08 degrees of a pole, pitch snaps to it and yaw takes all of the roll (Unreal 5.7+). */
static void quat_to_rotator(const dv_batch *batch)
{
    double *out = batch->out[0];
    wd half = wd_splat(0.5);
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wquat q = wquat_unit(wquat_load(batch->in[0] + 4 * i));
        wd xx = wd_mul(q.x, q.x), yy = wd_mul(q.y, q.y), zz = wd_mul(q.z, q.z);
        wd sine = wd_scale(wd_sub(wd_mul(q.z, q.x), wd_mul(q.w, q.y)), 2);
        wvec3 rotator = {
            wd_atan2(sine, wd_sine_of(sine)),
            wd_atan2(wd_mul_add(q.w, q.z, wd_mul(q.x, q.y)), wd_sub(half, wd_add(yy, zz))),
            wd_atan2(wd_sub(wd_zero(), wd_mul_add(q.w, q.x, wd_mul(q.y, q.z))),
                     wd_sub(half, wd_add(xx, yy))),
        };
        wm at_pole = wd_less(wd_splat(2 * 0.4999995), wd_abs(sine));
        if (wm_any(at_pole)) {
            wd yaw = wd_wrap_once(wd_flip(wd_scale(wd_atan2(q.x, q.w), 2), sine));
            wvec3 snapped = {wd_flip(wd_splat(90), sine), yaw, wd_zero()};
            rotator = wvec3_select(at_pole, snapped, rotator);
        }
        wvec3_store(out + 3 * i, rotator);
    }
}

DV_INLINE wquat unit_input(const dv_batch *batch, int operand, size_t i)
{
    return wquat_unit(wquat_load(batch->in[operand] + 4 * i));
}

static void quat_inverse(const dv_batch *batch)
{
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES)
        wquat_store(out + 4 * i, wquat_conjugate(unit_input(batch, 0, i)));
}

/* The second acts first. */
static void quat_multiply(const dv_batch *batch)
{
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wquat product = wquat_product(unit_input(batch, 0, i), unit_input(batch, 1, i));
        wquat_store(out + 4 * i, wquat_unit(product));
    }
}

/* quaternions, vectors */
static void quat_rotate(const dv_batch *batch)
{
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wvec3 turned = wquat_rotate(unit_input(batch, 0, i), wvec3_load(batch->in[1] + 3 * i));
        wvec3_store(out + 3 * i, wvec3_tainted(turned, wd_zero()));
    }
}

/* Each of the weights four times, once for each number of its row. */
DV_INLINE wd spread_over_rows(const double *weights)
{
    dv_indices at;
    for (size_t k = 0; k < WD_LANES; k++)
        at.row[k] = k / 4;
    return wd_gather(weights, 1, at);
}

/* Weighs the rows as they lie in memory, which spares turning them into lanes and back. */
DV_INLINE void weigh_rows(double *out, const double *a, const double *b, const wslerp *slerp)
{
    double of_a[WD_LANES], of_b[WD_LANES];
    wd_store(of_a, slerp->of_a);
    wd_store(of_b, slerp->of_b);
    for (size_t k = 0; k < WD_LANES; k += WD_LANES / 4)
        wd_store(out + 4 * k, wd_add(wd_mul(wd_load(a + 4 * k), spread_over_rows(of_a + k)),
                                     wd_mul(wd_load(b + 4 * k), spread_over_rows(of_b + k))));
}

/* Few enough for their inputs to be in the first-level cache still, at the last step. */
enum { SLERP_ROWS = 64 };

/* One long loop would spend most of its time waiting for its own results. */
DV_INLINE void slerp_rows(double *out, const double *starts, const double *ends,
                          const double *alphas, size_t count)
{
    enum { GROUPS = SLERP_ROWS / WD_LANES };
    wslerp slerps[GROUPS];
    bool plain[GROUPS]; /* the rows need no normalising, before or after */
    for (size_t i = 0, g = 0; i < count; i += WD_LANES, g++) {
        dv_prefetch(out, 4, i, WD_LANES);
        wquat a = wquat_load(starts + 4 * i), b = wquat_load(ends + 4 * i);
        plain[g] = wm_all(
            wd_less_equal(wd_add(wquat_excess(a), wquat_excess(b)), wd_splat(DV_UNIT_SLACK)));
        wslerp_begin(&slerps[g],
                     plain[g] ? wquat_dot(a, b) : wquat_dot(wquat_unit(a), wquat_unit(b)));
    }
    for (size_t i = 0, g = 0; i < count; i += WD_LANES, g++) {
        dv_prefetch(starts, 4, i, WD_LANES);
        wslerp_measure(&slerps[g], wd_load(alphas + i));
    }
    for (size_t i = 0, g = 0; i < count; i += WD_LANES, g++) {
        dv_prefetch(ends, 4, i, WD_LANES);
        plain[g] &= wslerp_weigh(&slerps[g], wd_load(alphas + i));
    }
    for (size_t i = 0, g = 0; i < count; i += WD_LANES, g++) {
        dv_prefetch(alphas, 1, i, WD_LANES);
        const wslerp *slerp = &slerps[g];
        if (plain[g]) {
            weigh_rows(out + 4 * i, starts + 4 * i, ends + 4 * i, slerp);
        } else {
            wquat q = wquat_weigh(wquat_unit(wquat_load(starts + 4 * i)), slerp->of_a,
                                  wquat_unit(wquat_load(ends + 4 * i)), slerp->of_b);
            wquat_store(out + 4 * i,
                        wquat_select(wslerp_is_straight(slerp), wquat_normalized(q), q));
        }
    }
}

/* starts, ends, alphas */
static void quat_slerp(const dv_batch *batch)
{
    for (size_t i = 0; i < batch->count; i += SLERP_ROWS)
        slerp_rows((double *)batch->out[0] + 4 * i, batch->in[0] + 4 * i, batch->in[1] + 4 * i,
                   batch->in[2] + i, dv_min_size(batch->count - i, SLERP_ROWS));
}
