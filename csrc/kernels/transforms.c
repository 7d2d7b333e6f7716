/* The engine's FTransform, in parts: xyz locations, unit quaternions and xyz scales. It maps a
 * point by scaling, rotating and then moving it. A row that is not finite gives NaN. */
#include "kernels/transforms.h"
#include "kernels/loop.h"
#include "kernels/look.h"

/* Locations and targets, to copies of the locations and the rotations that face the targets. */
static void transforms_facing(const dv_batch *batch)
{
    const dv_facing *facing = batch->params;
    const double *from = batch->in[0], *to = batch->in[1];
    double *locations = batch->out[0], *rotations = batch->out[1];
    wvec3 up = wvec3_splat(facing->up);
    bool away = facing->away;
    look_offsets offsets = look_offsets_of((dv_quat){0, 0, 0, 1}, facing->offset);
    look_batch looks;
    for (size_t i = 0, count = batch->count; i < count + 3 * DV_LAG; i += WD_LANES) {
        if (dv_is_due(i, 0, count)) {
            wvec3 here = wvec3_load(from + 3 * i), target = wvec3_load(to + 3 * i);
            look_along(&looks, i, away ? wvec3_sub(here, target) : wvec3_sub(target, here));
            for (size_t k = 3 * i; k < 3 * (i + WD_LANES); k += WD_LANES)
                wd_store(locations + k, wd_load(from + k));
            dv_prefetch(from, 3, i, WD_LANES);
            dv_prefetch(locations, 3, i, WD_LANES);
        }
        if (dv_is_due(i, 1, count))
            look_up(&looks, i - DV_LAG, up);
        if (dv_is_due(i, 2, count))
            look_to_turn(&looks, i - 2 * DV_LAG);
        if (dv_is_due(i, 3, count))
            look_store(rotations, &looks, i - 3 * DV_LAG, &offsets);
    }
}

/* So near 1, 2 - x is the reciprocal of x. */
DV_SIMD_INLINE waxes scaled_axes(wquat rotation, wvec3 scale)
{
    wd square;
    waxes axes = wquat_stretched_axes(&square, rotation);
    wd shrink = wd_sub(wd_splat(2), square);
    return (waxes){wvec3_mul(wvec3_mul(axes.x, shrink), scale.x),
                   wvec3_mul(wvec3_mul(axes.y, shrink), scale.y),
                   wvec3_mul(wvec3_mul(axes.z, shrink), scale.z)};
}

/* points, locations, rotations, scales */
static void transforms_apply(const dv_batch *batch)
{
    const dv_batch rows = *batch;
    wvec3 location = wvec3_load(rows.in[1]);
    waxes axes = scaled_axes(wquat_load(rows.in[2]), wvec3_load(rows.in[3]));
    for (size_t i = 0; i < rows.count; i += WD_LANES) {
        if (!rows.shared[1])
            location = wvec3_load(rows.in[1] + 3 * i);
        if (!rows.shared[2] || !rows.shared[3])
            axes = scaled_axes(wquat_load(rows.in[2] + 4 * i), wvec3_load(rows.in[3] + 3 * i));
        dv_prefetch(rows.in[0], 3, i, WD_LANES);
        dv_prefetch(rows.out[0], 3, i, WD_LANES);
        wvec3 point = wvec3_add(waxes_combine(&axes, wvec3_load(rows.in[0] + 3 * i)), location);
        wvec3_store((double *)rows.out[0] + 3 * i, wvec3_tainted(point, wd_zero()));
    }
}

/* The engine takes 0 for the reciprocal of a scale within 1e-8 of 0. */
DV_INLINE wd inverse_scale(wd scale)
{
    wd inverse = wd_tainted(wd_div(wd_splat(1), scale), wd_taint(scale));
    return wd_drop(wd_less_equal(wd_abs(scale), wd_splat(1e-8)), inverse);
}

static void transforms_invert_scales(const dv_batch *batch)
{
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES)
        wd_store(out + i, inverse_scale(wd_load(batch->in[0] + i)));
}

/* points, locations, rotations, scales */
static void transforms_apply_inverse(const dv_batch *batch)
{
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wvec3 point = wvec3_sub(wvec3_load(batch->in[0] + 3 * i), wvec3_load(batch->in[1] + 3 * i));
        wvec3 scale = wvec3_load(batch->in[3] + 3 * i);
        point = wquat_rotate(wquat_conjugate(wquat_load(batch->in[2] + 4 * i)), point);
        scale = (wvec3){inverse_scale(scale.x), inverse_scale(scale.y), inverse_scale(scale.z)};
        wvec3_store(out + 3 * i, wvec3_tainted(wvec3_times(point, scale), wd_zero()));
    }
}

/* The rotation and the scale of three axes, each scale with the sign that `signs` has. An axis of
 * no length leaves no rotation to read, and the engine then takes the identity. */
DV_SIMD_INLINE wquat decompose(wvec3 *scale, waxes axes, wvec3 signs)
{
    wvec3 size = {wvec3_length(axes.x), wvec3_length(axes.y), wvec3_length(axes.z)};
    *scale = (wvec3){wd_flip(size.x, signs.x), wd_flip(size.y, signs.y), wd_flip(size.z, signs.z)};
    wquat q = wquat_normalized(wquat_from_axes((waxes){
        wvec3_div(axes.x, scale->x), wvec3_div(axes.y, scale->y), wvec3_div(axes.z, scale->z)}));
    wd least = wd_tainted(wd_min(wd_min(size.x, size.y), size.z), wvec3_taint(size));
    return wquat_select(wd_equal(least, wd_zero()), wquat_identity(), q);
}

DV_INLINE wm is_mirrored(wvec3 scale)
{
    return wd_less(wd_min(wd_min(scale.x, scale.y), scale.z), wd_zero());
}

/* The rotation of one transform followed by another: rotations and scales of the first, then of the
 * second. With a negative scale the engine goes by way of the matrices. */
static void transforms_compose_rotations(const dv_batch *batch)
{
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wquat first = wquat_load(batch->in[0] + 4 * i), second = wquat_load(batch->in[2] + 4 * i);
        wvec3 first_scale = wvec3_load(batch->in[1] + 3 * i);
        wvec3 second_scale = wvec3_load(batch->in[3] + 3 * i), unused;
        wquat q = wquat_unit(wquat_product(second, first));
        wm mirrored = wm_or(is_mirrored(first_scale), is_mirrored(second_scale));
        if (wm_any(mirrored)) {
            waxes inner = scaled_axes(first, first_scale),
                  outer = scaled_axes(second, second_scale);
            waxes axes = {waxes_combine(&outer, inner.x), waxes_combine(&outer, inner.y),
                          waxes_combine(&outer, inner.z)};
            q = wquat_select(mirrored,
                             decompose(&unused, axes, wvec3_times(first_scale, second_scale)), q);
        }
        wquat_store(out + 4 * i, q);
    }
}

/* locations, rotations, scales, to matrices for row vectors: the scaled axes, then the location. */
static void transforms_to_matrices(const dv_batch *batch)
{
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        waxes axes =
            scaled_axes(wquat_load(batch->in[1] + 4 * i), wvec3_load(batch->in[2] + 3 * i));
        wvec3 rows[] = {axes.x, axes.y, axes.z, wvec3_load(batch->in[0] + 3 * i)};
        for (size_t row = 0; row < 4; row++) {
            double *out = (double *)batch->out[0] + 16 * i + 4 * row;
            wvec3_store_columns(out, 16, wvec3_tainted(rows[row], wd_zero()));
            wd_store_column(out + 3, 16, wd_splat(row == 3));
        }
    }
}

/* The four rows of such matrices, to locations, rotations and scales. A mirror goes to scale X. */
static void transforms_from_matrices(const dv_batch *batch)
{
    double *locations = batch->out[0], *rotations = batch->out[1], *scales = batch->out[2];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        waxes axes = {wvec3_load(batch->in[0] + 3 * i), wvec3_load(batch->in[1] + 3 * i),
                      wvec3_load(batch->in[2] + 3 * i)};
        wd volume =
            wvec3_dot(wvec3_unit(axes.x), wvec3_cross(wvec3_unit(axes.y), wvec3_unit(axes.z)));
        wvec3 signs = {wd_keep(wd_less(volume, wd_zero()), volume), wd_zero(), wd_zero()}, scale;
        wquat_store(rotations + 4 * i, decompose(&scale, axes, signs));
        wvec3_store(scales + 3 * i, wvec3_tainted(scale, wd_zero()));
        wvec3_store(locations + 3 * i, wvec3_load(batch->in[3] + 3 * i));
    }
}
