/* Cubic curves in space, one to a lane. */
#pragma once

#include "simd/vec3.h"

typedef struct {
    wvec3 a, b, c, d;
} wcubic;

DV_INLINE wcubic wcubic_gather(const dv_cubic *cubics, dv_indices at)
{
    return (wcubic){wvec3_gather(&cubics->a.x, DV_CUBIC_WIDTH, at),
                    wvec3_gather(&cubics->b.x, DV_CUBIC_WIDTH, at),
                    wvec3_gather(&cubics->c.x, DV_CUBIC_WIDTH, at),
                    wvec3_gather(&cubics->d.x, DV_CUBIC_WIDTH, at)};
}

DV_INLINE wvec3 wcubic_at(const wcubic *k, wd t)
{
    return wvec3_advance(k->d, wvec3_advance(k->c, wvec3_advance(k->b, k->a, t), t), t);
}

DV_INLINE wvec3 wcubic_tangent(const wcubic *k, wd t)
{
    return wvec3_advance(k->c, wvec3_advance(wvec3_scale(k->b, 2), k->a, wd_scale(t, 3)), t);
}
