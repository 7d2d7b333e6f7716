/* Rotations in batches: (pitch, yaw, roll) triples in degrees and xyzw quaternions.
 * A row that is not finite, or a quaternion of no length, gives NaN throughout. */
#include "simd/quat.h"
#include "kernels/batch.h"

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
    wd one = wd_splat(1), half = wd_splat(0.5);
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wquat q = wquat_unit(wquat_load(batch->in[0] + 4 * i));
        wd xx = wd_mul(q.x, q.x), yy = wd_mul(q.y, q.y), zz = wd_mul(q.z, q.z);
        wd sine = wd_scale(wd_sub(wd_mul(q.z, q.x), wd_mul(q.w, q.y)), 2);
        wd cosine = wd_sqrt(wd_abs(wd_mul(wd_sub(one, sine), wd_add(one, sine))));
        wvec3 rotator = {
            wd_atan2(sine, cosine),
            wd_atan2(wd_mul_add(q.w, q.z, wd_mul(q.x, q.y)), wd_sub(half, wd_add(yy, zz))),
            wd_atan2(wd_sub(wd_zero(), wd_mul_add(q.w, q.x, wd_mul(q.y, q.z))),
                     wd_sub(half, wd_add(xx, yy))),
        };
        wm at_pole = wd_less(wd_splat(2 * 0.4999995), wd_abs(sine));
        if (wm_any(at_pole)) {
            wd yaw = wd_flip(wd_scale(wd_atan2(q.x, q.w), 2), sine), turn = wd_splat(360);
            yaw = wd_sub(yaw, wd_keep(wd_less(wd_splat(180), yaw), turn));
            yaw = wd_add(yaw, wd_keep(wd_less_equal(yaw, wd_splat(-180)), turn));
            wvec3 snapped = {wd_flip(wd_splat(90), sine), yaw, wd_zero()};
            rotator = wvec3_select(at_pole, snapped, rotator);
        }
        wvec3_store(out + 3 * i, rotator);
    }
}

/* Locations and targets to the rotations that point X from one to the other, with Z towards the
 * unit dv_vec3 in `params`: the engine's MakeFromXZ. Within 1e-4 of its target, a row is unturned.
 */
static void quat_facing(const dv_batch *batch)
{
    double *out = batch->out[0];
    wvec3 up = wvec3_splat(*(const dv_vec3 *)batch->params);
    wvec3 world_x = wvec3_splat((dv_vec3){1, 0, 0}), world_z = wvec3_splat((dv_vec3){0, 0, 1});
    wquat identity = wquat_splat((dv_quat){0, 0, 0, 1});
    wd tiny = wd_splat(1e-8);
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wvec3 way = wvec3_sub(wvec3_load(batch->in[1] + 3 * i), wvec3_load(batch->in[0] + 3 * i));
        wvec3 x = wvec3_unit(way);
        wm parallel = wd_less_equal(wd_abs(wd_sub(wd_abs(wvec3_dot(x, up)), wd_splat(1))), tiny);
        wvec3 spare = wvec3_select(wd_less(wd_abs(x.z), wd_splat(0.9999)), world_z, world_x);
        wvec3 y = wvec3_cross(wvec3_select(parallel, spare, up), x);
        y = wvec3_div(y, wd_sqrt(wvec3_dot(y, y)));
        wquat q = wquat_from_axes((waxes){x, y, wvec3_cross(x, y)});
        wquat_store(out + 4 * i, wquat_select(wd_less(wvec3_dot(way, way), tiny), identity, q));
    }
}
