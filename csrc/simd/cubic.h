/* Cubic curves in space, one to a lane. */
#pragma once

#include "simd/vec3.h"

typedef struct {
    wvec3 a, b, c, d;
} wcubic;

DV_INLINE wcubic wcubic_gather(const dv_cubic *cubics, dv_indices at)
{
    const double *table = &cubics->a.x;
    wcubic k;
    wd_gather2(&k.a.x, &k.a.y, table, DV_CUBIC_WIDTH, at);
    wd_gather2(&k.a.z, &k.b.x, table + 2, DV_CUBIC_WIDTH, at);
    wd_gather2(&k.b.y, &k.b.z, table + 4, DV_CUBIC_WIDTH, at);
    wd_gather2(&k.c.x, &k.c.y, table + 6, DV_CUBIC_WIDTH, at);
    wd_gather2(&k.c.z, &k.d.x, table + 8, DV_CUBIC_WIDTH, at);
    wd_gather2(&k.d.y, &k.d.z, table + 10, DV_CUBIC_WIDTH, at);
    return k;
}

DV_INLINE wvec3 wcubic_at(const wcubic *k, wd t)
{
    return wvec3_advance(k->d, wvec3_advance(k->c, wvec3_advance(k->b, k->a, t), t), t);
}

DV_INLINE wvec3 wcubic_tangent(const wcubic *k, wd t)
{
    return wvec3_advance(k->c, wvec3_advance(wvec3_scale(k->b, 2), k->a, wd_scale(t, 3)), t);
}
