/* One layer of each kind of noise, at a spot of its lattice for each lane.
 *
 * Along each axis a cell has a key, which grows by KEY_STEPS from one cell to the next. What a
 * lattice point holds comes from a hash of its keys, so there is no table to run out of.
 */
#pragma once

#include "simd/wide.h"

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

/* Gradients. Three bits of the hash choose one of eight unit vectors, and a fourth its sign. */

/* The height at (x, y) of a lattice point's slope. The vectors are 22.5 degrees apart. */
DV_INLINE wf slope_2d(wi keys, wf x, wf y)
{
    static const float X[] = {1, 0.9238795f,  0.7071068f,  0.3826834f,
                              0, -0.3826834f, -0.7071068f, -0.9238795f};
    static const float Y[] = {0, 0.3826834f, 0.7071068f, 0.9238795f,
                              1, 0.9238795f, 0.7071068f, 0.3826834f};
    wi hash = point_hash(keys), which = wi_shift_right(hash, 28);
    return wf_flip(wf_mul_add(wf_pick(X, which), x, wf_mul(wf_pick(Y, which), y)), hash);
}

/* A ring of three and a ring of five, at heights that give the same variance in all directions. */
DV_INLINE wf slope_3d(wi keys, wf x, wf y, wf z)
{
    static const float X[] = {0.4841229f, -0.2420615f, -0.2420615f, 0.9623106f,
                              0.2973703f, -0.7785256f, -0.7785256f, 0.2973703f};
    static const float Y[] = {0,          0.4192627f, -0.4192627f, 0,
                              0.9152118f, 0.565632f,  -0.565632f,  -0.9152118f};
    static const float Z[] = {0.875f,     0.875f,     0.875f,     0.2719528f,
                              0.2719528f, 0.2719528f, 0.2719528f, 0.2719528f};
    wi hash = point_hash(keys), which = wi_shift_right(hash, 28);
    wf flat = wf_mul_add(wf_pick(X, which), x, wf_mul(wf_pick(Y, which), y));
    return wf_flip(wf_mul_add(wf_pick(Z, which), z, flat), hash);
}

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
DV_INLINE wi key_if(const wspot *at, int axis, wi moved)
{
    return wi_add(at->key[axis], wi_and(wi_splat(KEY_STEPS[axis]), moved));
}

DV_INLINE wi key_unless(const wspot *at, int axis, wi stayed)
{
    return wi_add(at->key[axis], wi_clear(wi_splat(KEY_STEPS[axis]), stayed));
}

/* 1 where `mask` is set, and otherwise 0. */
DV_INLINE wf one_if(wi mask) { return wf_keep(mask, wf_splat(1)); }

DV_SIMD_INLINE wf simplex_layer_2d(const wspot *at)
{
    const float unskew = 0.21132487f, half = 0.28867513f; /* of the diagonal, along each axis */
    wf back = wf_mul(wf_add(at->place[0], at->place[1]), wf_splat(unskew));
    wf x = wf_sub(at->place[0], back), y = wf_sub(at->place[1], back);
    wi x_first = wf_not_less(at->place[0], at->place[1]);
    wf aside = wf_flip(wf_splat(0.5f), x_first);

    wf first =
        simplex_corner_2d(wi_xor(at->key[0], at->key[1]), wf_plus(x, half), wf_plus(y, half));
    wf second = simplex_corner_2d(wi_xor(key_if(at, 0, x_first), key_unless(at, 1, x_first)),
                                  wf_add(x, aside), wf_sub(y, aside));
    wf last = simplex_corner_2d(wi_xor(next_key(at, 0), next_key(at, 1)), wf_plus(x, -half),
                                wf_plus(y, -half));
    return wf_add(wf_add(first, second), last);
}

DV_INLINE wi wi_xor3(wi a, wi b, wi c) { return wi_xor(wi_xor(a, b), c); }

DV_SIMD_INLINE wf simplex_layer_3d(const wspot *at)
{
    wf a = at->place[0], b = at->place[1], c = at->place[2];
    wf back = wf_mul(wf_add(wf_add(a, b), c), wf_splat(1.0f / 6));
    wi ab = wf_not_less(a, b), bc = wf_not_less(b, c), ac = wf_not_less(a, c);

    wf by = wf_sub(wf_splat(0.25f), back);
    wf sum = simplex_corner_3d(wi_xor3(at->key[0], at->key[1], at->key[2]), wf_add(a, by),
                               wf_add(b, by), wf_add(c, by));

    /* One step on from the first corner, along the greatest coordinate. */
    wi x = wi_and(ab, ac), y = wi_clear(bc, ab), not_z = wi_or(ac, bc);
    by = wf_sub(wf_splat(5.0f / 12), back);
    wi keys = wi_xor3(key_if(at, 0, x), key_if(at, 1, y), key_unless(at, 2, not_z));
    sum = wf_add(sum, simplex_corner_3d(keys, wf_sub(wf_add(a, by), one_if(x)),
                                        wf_sub(wf_add(b, by), one_if(y)),
                                        wf_add(wf_add(c, by), wf_plus(one_if(not_z), -1))));

    /* One step back from the last, along the least. */
    wi not_x = wi_or(ab, ac), z = wi_and(ac, bc);
    y = wi_clear(ab, bc);
    by = wf_sub(wf_splat(-5.0f / 12), back);
    keys = wi_xor3(key_if(at, 0, not_x), key_unless(at, 1, y), key_unless(at, 2, z));
    sum = wf_add(sum, simplex_corner_3d(keys, wf_sub(wf_add(a, by), wf_plus(one_if(not_x), -1)),
                                        wf_add(wf_add(b, by), one_if(y)),
                                        wf_add(wf_add(c, by), one_if(z))));

    by = wf_sub(wf_splat(-0.25f), back);
    keys = wi_xor3(next_key(at, 0), next_key(at, 1), next_key(at, 2));
    return wf_add(sum, simplex_corner_3d(keys, wf_add(a, by), wf_add(b, by), wf_add(c, by)));
}

/* Cellular (Worley 1996): each cell has a site anywhere in it, and the value is the distance to the
 * nearest, less 1/2. Distances stop at 1, so that no site beyond the adjacent cells can matter.
 * They are counted in 2^-32 of a cell, in which a hash is a site's coordinate as it stands. */

/* Along each axis, the previous, same and next cell: their keys, and our place as seen from each.
 */
typedef struct {
    wi key[3][3];
    wf place[3][3];
} wsurroundings;

DV_SIMD_INLINE void look_around(wsurroundings *around, const wspot *at, int axis)
{
    wf place = wf_mul(at->place[axis], wf_splat(0x1p32f));
    around->key[axis][0] = wi_sub(at->key[axis], wi_splat(KEY_STEPS[axis]));
    around->key[axis][1] = at->key[axis];
    around->key[axis][2] = next_key(at, axis);
    around->place[axis][0] = wf_plus(place, 0x1p32f);
    around->place[axis][1] = place;
    around->place[axis][2] = wf_plus(place, -0x1p32f);
}

DV_INLINE wf site_gap(wi site, wf place)
{
    wf gap = wf_sub(wf_from_signed(site), place);
    return wf_mul(gap, gap);
}

DV_INLINE wf flat_gap(wi hash, wf x, wf y)
{
    return wf_add(site_gap(hash, x), site_gap(wi_shift_left(hash, 8), y));
}

DV_INLINE wf cellular_value(wf squared)
{
    return wf_mul_add(wf_sqrt(squared), wf_splat(0x1p-32f), wf_splat(-0.5f));
}

DV_SIMD_INLINE wf cellular_layer_2d(const wspot *at)
{
    wsurroundings around;
    look_around(&around, at, 0);
    look_around(&around, at, 1);
    wf least = wf_splat(0x1p64f);
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            wi hash = point_hash(wi_xor(around.key[0][x], around.key[1][y]));
            least = wf_min(least, flat_gap(hash, around.place[0][x], around.place[1][y]));
        }
    }
    return cellular_value(least);
}

DV_SIMD_INLINE wf cellular_row_3d(const wsurroundings *around, int y, int z, wf least)
{
    wi keys = wi_xor(around->key[1][y], around->key[2][z]);
    for (int x = 0; x < 3; x++) {
        wi hash = point_hash(wi_xor(around->key[0][x], keys));
        wf flat = flat_gap(hash, around->place[0][x], around->place[1][y]);
        wf tall = site_gap(wi_shift_left(hash, 16), around->place[2][z]);
        least = wf_min(least, wf_add(flat, tall));
    }
    return least;
}

DV_SIMD_INLINE wf cellular_layer_3d(const wspot *at)
{
    wsurroundings around;
    look_around(&around, at, 0);
    look_around(&around, at, 1);
    look_around(&around, at, 2);
    wf least = wf_splat(0x1p64f);
    for (int z = 0; z < 3; z++) {
        for (int y = 0; y < 3; y++)
            least = cellular_row_3d(&around, y, z, least);
    }
    return cellular_value(least);
}
