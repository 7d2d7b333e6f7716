/* One layer of gradient noise, at a spot of its lattice for each lane.
 *
 * Along each axis a cell has a key, which grows by KEY_STEPS from one cell to the next. What a
 * lattice point holds comes from a hash of its keys, so there is no table to run out of.
 */
#pragma once

#include "simd/wide.h"

/* Rows that go through all layers together. Their working space stays in the nearest cache. */
enum { FRACTAL_ROWS = 256 };

static const uint32_t KEY_STEPS[3] = {0x9E3779B1u, 0x85EBCA77u, 0xC2B2AE3Du};

/* The keys of a cell, and a place within it: from -1/2 to 1/2 along each axis. */
typedef struct {
    wi key[3];
    wf place[3];
} wspot;

/* Of a lattice point's keys, xor-ed together. The high bits are the best mixed. */
DV_INLINE wi point_hash(wi keys) { return wi_mul(keys, wi_splat(0x27D4EB2Fu)); }

DV_INLINE wi next_key(const wspot *at, int axis)
{
    return wi_add(at->key[axis], wi_splat(KEY_STEPS[axis]));
}

DV_INLINE wf wf_plus(wf a, float b) { return wf_add(a, wf_splat(b)); }

/* Gradients. The top four bits of the hash choose one of eight unit vectors or their opposites. A
 * back end that picks from eight negates the result instead. That changes at most the sign of a
 * zero, which fractal_noise loses when it adds the taint. */

#define WITH_OPPOSITES(a, b, c, d, e, f, g, h)                                                     \
    {a, b, c, d, e, f, g, h, -(a), -(b), -(c), -(d), -(e), -(f), -(g), -(h)}

DV_INLINE wf signed_slope(wf slope, wi hash)
{
    return WF_CHOICES == 16 ? slope : wf_flip(slope, hash);
}

/* The height at (x, y) of a lattice point's slope. The vectors are 22.5 degrees apart. */
DV_INLINE wf slope_2d(wi keys, wf x, wf y)
{
    static const float X[] = WITH_OPPOSITES(1, 0.9238795f, 0.7071068f, 0.3826834f, 0, -0.3826834f,
                                            -0.7071068f, -0.9238795f);
    static const float Y[] = WITH_OPPOSITES(0, 0.3826834f, 0.7071068f, 0.9238795f, 1, 0.9238795f,
                                            0.7071068f, 0.3826834f);
    wi hash = point_hash(keys), which = wi_shift_right(hash, 28);
    return signed_slope(wf_mul_add(wf_pick(X, which), x, wf_mul(wf_pick(Y, which), y)), hash);
}

/* A ring of three and a ring of five, at heights that give the same variance in all directions. */
DV_INLINE wf slope_3d(wi keys, wf x, wf y, wf z)
{
    static const float X[] = WITH_OPPOSITES(0.4841229f, -0.2420615f, -0.2420615f, 0.9623106f,
                                            0.2973703f, -0.7785256f, -0.7785256f, 0.2973703f);
    static const float Y[] = WITH_OPPOSITES(0, 0.4192627f, -0.4192627f, 0, 0.9152118f, 0.565632f,
                                            -0.565632f, -0.9152118f);
    static const float Z[] = WITH_OPPOSITES(0.875f, 0.875f, 0.875f, 0.2719528f, 0.2719528f,
                                            0.2719528f, 0.2719528f, 0.2719528f);
    wi hash = point_hash(keys), which = wi_shift_right(hash, 28);
    wf flat = wf_mul_add(wf_pick(X, which), x, wf_mul(wf_pick(Y, which), y));
    return signed_slope(wf_mul_add(wf_pick(Z, which), z, flat), hash);
}

#undef WITH_OPPOSITES

/* Perlin (2002): the slopes of a cell's corners, blended. */

/* 6 t^5 - 15 t^4 + 10 t^3, where t is place + 1/2. */
DV_INLINE wf blend_share(wf place)
{
    wf square = wf_mul(place, place);
    wf odd = wf_mul_add(wf_mul_add(square, wf_splat(6), wf_splat(-5)), square, wf_splat(1.875f));
    return wf_mul_add(odd, place, wf_splat(0.5f));
}

DV_SIMD_INLINE wf perlin_edge_2d(const wspot *at, wi key, wf y, wf share)
{
    wf low = slope_2d(wi_xor(at->key[0], key), wf_plus(at->place[0], 0.5f), y);
    wf high = slope_2d(wi_xor(next_key(at, 0), key), wf_plus(at->place[0], -0.5f), y);
    return wf_blend(low, high, share);
}

DV_SIMD_INLINE wf perlin_layer_2d(const wspot *at)
{
    wf y = at->place[1], share = blend_share(at->place[0]);
    return wf_blend(perlin_edge_2d(at, at->key[1], wf_plus(y, 0.5f), share),
                    perlin_edge_2d(at, next_key(at, 1), wf_plus(y, -0.5f), share), blend_share(y));
}

DV_SIMD_INLINE wf perlin_edge_3d(const wspot *at, wi keys, wf y, wf z, wf share)
{
    wf low = slope_3d(wi_xor(at->key[0], keys), wf_plus(at->place[0], 0.5f), y, z);
    wf high = slope_3d(wi_xor(next_key(at, 0), keys), wf_plus(at->place[0], -0.5f), y, z);
    return wf_blend(low, high, share);
}

DV_SIMD_INLINE wf perlin_face_3d(const wspot *at, wi key, wf z, wf x_share, wf y_share)
{
    wf y = at->place[1];
    wf low = perlin_edge_3d(at, wi_xor(at->key[1], key), wf_plus(y, 0.5f), z, x_share);
    wf high = perlin_edge_3d(at, wi_xor(next_key(at, 1), key), wf_plus(y, -0.5f), z, x_share);
    return wf_blend(low, high, y_share);
}

DV_SIMD_INLINE wf perlin_layer_3d(const wspot *at)
{
    wf z = at->place[2], x_share = blend_share(at->place[0]), y_share = blend_share(at->place[1]);
    wf low = perlin_face_3d(at, at->key[2], wf_plus(z, 0.5f), x_share, y_share);
    wf high = perlin_face_3d(at, next_key(at, 2), wf_plus(z, -0.5f), x_share, y_share);
    return wf_blend(low, high, blend_share(z));
}

/* Simplex (Perlin 2001): the lattice is skewed so that its cells split into nearly regular
 * triangles or tetrahedra, and the slopes of one's corners are faded and summed. The way from a
 * cell's first corner to its last goes along the axes in the order of the place's coordinates. */

/* 0 from a squared distance of 1/2 on, where the next simplex begins. The usual 0.6 leaves seams.
 */
DV_INLINE wf simplex_fade(wf slope, wf squared)
{
    wf room = wf_max(wf_sub(wf_splat(0.5f), squared), wf_splat(0));
    return wf_mul(wf_mul(room, room), wf_mul(room, slope));
}

DV_SIMD_INLINE wf simplex_corner_2d(wi keys, wf x, wf y)
{
    return simplex_fade(slope_2d(keys, x, y), wf_mul_add(x, x, wf_mul(y, y)));
}

DV_SIMD_INLINE wf simplex_corner_3d(wi keys, wf x, wf y, wf z)
{
    wf squared = wf_mul_add(z, z, wf_mul_add(x, x, wf_mul(y, y)));
    return simplex_fade(slope_3d(keys, x, y, z), squared);
}

/* The key of the next cell where `moved`, and otherwise of this one; and the other way round. */
DV_INLINE wi key_if(const wspot *at, int axis, wb moved)
{
    return wi_sub_if(moved, at->key[axis], wi_splat(0 - KEY_STEPS[axis]));
}

DV_INLINE wi key_unless(const wspot *at, int axis, wb stayed)
{
    return wi_sub_if(stayed, next_key(at, axis), wi_splat(KEY_STEPS[axis]));
}

DV_SIMD_INLINE wf simplex_layer_2d(const wspot *at)
{
    const float unskew = 0.21132487f, half = 0.28867513f; /* of the diagonal, along each axis */
    wf back = wf_mul(wf_add(at->place[0], at->place[1]), wf_splat(unskew));
    wf x = wf_sub(at->place[0], back), y = wf_sub(at->place[1], back);
    wb x_first = wf_not_less(at->place[0], at->place[1]);
    wf aside = wf_sub_if(x_first, wf_splat(0.5f), wf_splat(1));

    wf first =
        simplex_corner_2d(wi_xor(at->key[0], at->key[1]), wf_plus(x, half), wf_plus(y, half));
    wf second = simplex_corner_2d(wi_xor(key_if(at, 0, x_first), key_unless(at, 1, x_first)),
                                  wf_add(x, aside), wf_sub(y, aside));
    wf last = simplex_corner_2d(wi_xor(next_key(at, 0), next_key(at, 1)), wf_plus(x, -half),
                                wf_plus(y, -half));
    return wf_add(wf_add(first, second), last);
}

DV_INLINE wi wi_xor3(wi a, wi b, wi c) { return wi_xor(wi_xor(a, b), c); }

/* The place plus `by`, as seen from `steps` cells further on where `moved`. */
DV_INLINE wf place_if(const wspot *at, int axis, wf by, wb moved, float steps)
{
    return wf_sub_if(moved, wf_add(at->place[axis], by), wf_splat(steps));
}

DV_SIMD_INLINE wf simplex_layer_3d(const wspot *at)
{
    wf a = at->place[0], b = at->place[1], c = at->place[2];
    wf back = wf_mul(wf_add(wf_add(a, b), c), wf_splat(1.0f / 6));
    wb ab = wf_not_less(a, b), bc = wf_not_less(b, c), ca = wf_less(a, c); /* the first is ahead */

    wf by = wf_sub(wf_splat(0.25f), back);
    wf sum = simplex_corner_3d(wi_xor3(at->key[0], at->key[1], at->key[2]), wf_add(a, by),
                               wf_add(b, by), wf_add(c, by));

    /* One step on from the first corner, along the greatest coordinate. */
    wb x = wb_clear(ab, ca), y = wb_clear(bc, ab), z = wb_clear(ca, bc);
    by = wf_sub(wf_splat(5.0f / 12), back);
    wi keys = wi_xor3(key_if(at, 0, x), key_if(at, 1, y), key_if(at, 2, z));
    sum = wf_add(sum, simplex_corner_3d(keys, place_if(at, 0, by, x, 1), place_if(at, 1, by, y, 1),
                                        place_if(at, 2, by, z, 1)));

    /* One step back from the last, along the least. */
    x = wb_clear(ca, ab), y = wb_clear(ab, bc), z = wb_clear(bc, ca);
    by = wf_sub(wf_splat(-5.0f / 12), back);
    keys = wi_xor3(key_unless(at, 0, x), key_unless(at, 1, y), key_unless(at, 2, z));
    sum = wf_add(sum, simplex_corner_3d(keys, place_if(at, 0, by, x, -1),
                                        place_if(at, 1, by, y, -1), place_if(at, 2, by, z, -1)));

    by = wf_sub(wf_splat(-0.25f), back);
    keys = wi_xor3(next_key(at, 0), next_key(at, 1), next_key(at, 2));
    return wf_add(sum, simplex_corner_3d(keys, wf_add(a, by), wf_add(b, by), wf_add(c, by)));
}
