/* The engine's MakeFromXZ for a batch: the rotation whose X points along a forward vector, and
 * whose Z leans to an up vector. It has three square roots in a row, so it goes in steps that can
 * overlap: look_along, look_up, look_to_turn and look_store, each for a group of rows. */
#pragma once

#include "kernels/loop.h"
#include "simd/quat.h"

/* Each group of rows: its X and Y axes, and then in their place its quaternions. */
typedef union {
    struct {
        wvec3 x, y;
    } axes;
    wquat turn;
} look_group;

typedef struct {
    look_group groups[DV_TILE / WD_LANES];
    wm aimless[DV_TILE / WD_LANES];
} look_batch;

/* A `forward` shorter than 1e-4 will give the identity, and one that is not finite NaN. */
DV_INLINE void look_along(look_batch *looks, size_t i, wvec3 forward)
{
    wd length = wvec3_length(forward);
    looks->aimless[i / WD_LANES] = wd_less(length, wd_splat(1e-4));
    looks->groups[i / WD_LANES].axes.x = wvec3_mul(forward, wd_div(wd_splat(1), length));
}

/* `up` is a unit vector. If it lies along X, world Z takes its place, or failing that world X. */
DV_INLINE void look_up(look_batch *looks, size_t i, wvec3 up)
{
    wd one = wd_splat(1);
    wvec3 x = looks->groups[i / WD_LANES].axes.x;
    wm parallel = wd_less_equal(wd_splat(1 - 1e-8), wd_abs(wvec3_dot(x, up)));
    if (wm_any(parallel)) {
        wm level = wd_less(wd_abs(x.z), wd_splat(0.9999));
        up = wvec3_select(parallel, (wvec3){wd_drop(level, one), wd_zero(), wd_keep(level, one)},
                          up);
    }
    wvec3 y = wvec3_cross(up, x);
    looks->groups[i / WD_LANES].axes.y = wvec3_mul(y, wd_div(one, wd_sqrt(wvec3_dot(y, y))));
}

DV_INLINE bool is_unturned(dv_quat q) { return q.x == 0 && q.y == 0 && q.z == 0; }

DV_INLINE void look_to_turn(look_batch *looks, size_t i)
{
    look_group *group = &looks->groups[i / WD_LANES];
    wvec3 x = group->axes.x, y = group->axes.y;
    wquat turn = wquat_from_axes((waxes){x, y, wvec3_cross(x, y)});
    wm aimless = looks->aimless[i / WD_LANES];
    group->turn = wm_any(aimless) ? wquat_select(aimless, wquat_identity(), turn) : turn;
}

/* What a look is turned by: it is stored as before * look * after. */
typedef struct {
    dv_quat before, after;
    bool is_plain;
} look_offsets;

DV_INLINE look_offsets look_offsets_of(dv_quat before, dv_quat after)
{
    return (look_offsets){before, after, is_unturned(before) && is_unturned(after)};
}

DV_INLINE void look_store(double *out, const look_batch *looks, size_t i, const look_offsets *by)
{
    wquat turn = wquat_normalized(looks->groups[i / WD_LANES].turn);
    if (!by->is_plain)
        turn = wquat_product(wquat_splat(by->before), wquat_product(turn, wquat_splat(by->after)));
    dv_prefetch(out, 4, i, WD_LANES);
    wquat_store(out + 4 * i, turn);
}

/* The last two steps, for a whole batch. */
static void look_finish(double *out, look_batch *looks, size_t count, dv_quat before, dv_quat after)
{
    look_offsets offsets = look_offsets_of(before, after);
    for (size_t i = 0; i < count + DV_LAG; i += WD_LANES) {
        if (dv_is_due(i, 0, count))
            look_to_turn(looks, i);
        if (dv_is_due(i, 1, count))
            look_store(out, looks, i - DV_LAG, &offsets);
    }
}
