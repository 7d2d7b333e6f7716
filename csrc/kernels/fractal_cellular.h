/* One layer of cellular noise (Worley 1996): each cell has a site anywhere in it, and the value is
 * the distance to the nearest, less 1/2. Distances stop at 1, so that no site beyond the adjacent
 * cells can matter. They are counted in 2^-32 of a cell, as the spots' places must be. In those
 * units a hash is a site's coordinate as it stands.
 *
 * In 3D, most spots are nearer to a site of the 8 cells around their nearest corner than to any
 * other cell. Only the rest, packed together, look at the other 19. In 2D that gains nothing.
 */
#pragma once

#include "kernels/fractal_layers.h"

/* Along one axis: a spot's own cell, the nearer of the two beside it, and the further. */
enum { OWN_CELL, NEAR_CELL, FAR_CELL };

/* For each axis, those cells' keys, and our place as seen from each. */
typedef struct {
    wi key[3][3];
    wf place[3][3];
} wsurroundings;

/* The near cell is `step` further in its key, and `way` further along the axis. */
DV_INLINE void look_along_axis(wsurroundings *around, int axis, wi key, wf place, wi step, wf way)
{
    around->key[axis][OWN_CELL] = key;
    around->key[axis][NEAR_CELL] = wi_add(key, step);
    around->key[axis][FAR_CELL] = wi_sub(key, step);
    around->place[axis][OWN_CELL] = place;
    around->place[axis][NEAR_CELL] = wf_sub(place, way);
    around->place[axis][FAR_CELL] = wf_add(place, way);
}

DV_INLINE void look_around(wsurroundings *around, int axis, wi key, wf place)
{
    wb is_behind = wf_less(place, wf_splat(0));
    wi step = wi_sub_if(is_behind, wi_splat(KEY_STEPS[axis]), wi_splat(2 * KEY_STEPS[axis]));
    wf way = wf_sub_if(is_behind, wf_splat(0x1p32f), wf_splat(0x1p33f));
    look_along_axis(around, axis, key, place, step, way);
}

DV_INLINE wf site_gap(wi site, wf place)
{
    wf gap = wf_sub(wf_from_signed(site), place);
    return wf_mul(gap, gap);
}

/* The squared distance to one cell's site. */
DV_SIMD_INLINE wf site_distance(const wsurroundings *around, int x, int y, int z, int axes)
{
    wi keys = wi_xor(around->key[0][x], around->key[1][y]);
    wi hash = point_hash(axes == 2 ? keys : wi_xor(keys, around->key[2][z]));
    wf flat = wf_add(site_gap(hash, around->place[0][x]),
                     site_gap(wi_shift_left(hash, 8), around->place[1][y]));
    return axes == 2 ? flat : wf_add(flat, site_gap(wi_shift_left(hash, 16), around->place[2][z]));
}

/* Brings in the cells that are far along some axis, or else those that are along none. */
DV_INLINE wf nearest_site(wf least, const wsurroundings *around, bool far_ones, int axes)
{
    DV_UNROLL
    for (int cell = 0; cell < 27; cell++) {
        int x = cell % 3, y = cell / 3 % 3, z = cell / 9;
        bool is_far = x == FAR_CELL || y == FAR_CELL || z == FAR_CELL;
        if (is_far == far_ones && (axes == 3 || z == 0))
            least = wf_min(least, site_distance(around, x, y, z, axes));
    }
    return least;
}

DV_INLINE wf cellular_value(wf squared)
{
    return wf_mul_add(wf_sqrt(squared), wf_splat(0x1p-32f), wf_splat(-0.5f));
}

/* All cells are searched, so it does not matter which is called near. */
DV_SIMD_INLINE wf cellular_layer_2d(const wspot *at)
{
    wsurroundings around;
    for (int axis = 0; axis < 2; axis++)
        look_along_axis(&around, axis, at->key[axis], at->place[axis], wi_splat(KEY_STEPS[axis]),
                        wf_splat(0x1p32f));
    wf least = nearest_site(wf_splat(0x1p64f), &around, false, 2);
    return cellular_value(nearest_site(least, &around, true, 2));
}

/* No site of a far cell has a lesser site_distance. Rounding keeps order, so this is exact. */
DV_INLINE wf far_distance(const wsurroundings *around)
{
    wf least = wf_abs(around->place[0][FAR_CELL]);
    for (int axis = 1; axis < 3; axis++)
        least = wf_min(least, wf_abs(around->place[axis][FAR_CELL]));
    wf gap = wf_plus(least, -0x1p31f);
    return wf_mul(gap, gap);
}

/* The spots whose nearest site may be in a far cell, with room to pad them. */
typedef struct {
    uint32_t row[FRACTAL_ROWS + WF_LANES], key[3][FRACTAL_ROWS + WF_LANES];
    float least[FRACTAL_ROWS + WF_LANES], place[3][FRACTAL_ROWS + WF_LANES];
} unsettled_spots;

/* Returns how many spots are unsettled. */
DV_INLINE size_t search_near_cells(float *values, unsettled_spots *left, const wspot *spots,
                                   size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i += WF_LANES) {
        const wspot *at = &spots[i / WF_LANES];
        wsurroundings around;
        for (int axis = 0; axis < 3; axis++)
            look_around(&around, axis, at->key[axis], at->place[axis]);
        wf least = nearest_site(wf_splat(0x1p64f), &around, false, 3);
        wf_store(values + i, cellular_value(least));

        unsigned unsettled = wb_bits(wf_less(far_distance(&around), least));
        for (int axis = 0; axis < 3; axis++) {
            wi_store_packed(left->key[axis] + size, at->key[axis], unsettled);
            wf_store_packed(left->place[axis] + size, at->place[axis], unsettled);
        }
        wf_store_packed(left->least + size, least, unsettled);
        size += wi_store_packed(left->row + size, wi_count_from((uint32_t)i), unsettled);
    }
    return size;
}

DV_INLINE void search_far_cells(float *values, unsettled_spots *left, size_t count)
{
    wf_store(left->least + count, wf_splat(0));
    for (int axis = 0; axis < 3; axis++) {
        wi_store(left->key[axis] + count, wi_splat(0));
        wf_store(left->place[axis] + count, wf_splat(0));
    }
    for (size_t i = 0; i < count; i += WF_LANES) {
        wsurroundings around;
        for (int axis = 0; axis < 3; axis++)
            look_around(&around, axis, wi_load(left->key[axis] + i),
                        wf_load(left->place[axis] + i));
        wf least = nearest_site(wf_load(left->least + i), &around, true, 3);
        wf_store(left->least + i, cellular_value(least));
    }
    for (size_t i = 0; i < count; i++)
        values[left->row[i]] = left->least[i];
}

/* The values at up to FRACTAL_ROWS spots. */
DV_OUT_OF_LINE void cellular_layer_3d(float *values, const wspot *spots, size_t count)
{
    unsettled_spots left;
    search_far_cells(values, &left, search_near_cells(values, &left, spots, count));
}
