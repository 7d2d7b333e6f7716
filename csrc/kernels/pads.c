/* A sample on a pad has that pad's height, or the nearest one's. Any other is a weighted mean of
 * the ground, which counts for 1, and of the pads around. Their weights are the odds of a smooth
 * step: one pad alone gives that very step, and near its edge any pad outweighs all the others. */
#include "kernels/pads.h"

enum { PAD_SAMPLES = DV_PAD_SIDE * DV_PAD_SIDE };

typedef struct {
    double nearest[PAD_SAMPLES], level[PAD_SAMPLES]; /* the distance to a pad, and its height */
    double weight[PAD_SAMPLES], sum[PAD_SAMPLES];    /* of the shoulders */
} pad_tile;

/* From a place that is (x, y) off its middle. 0 inside. */
DV_INLINE wd distance_to_footprint(const dv_footprint *to, wd x, wd y)
{
    if (dv_is_disc(to)) {
        wd distance = wd_sqrt(wd_mul_add(x, x, wd_mul(y, y)));
        return wd_max(wd_sub(distance, wd_splat(to->half_x)), wd_zero());
    }
    wd along = wd_abs(wd_add(wd_scale(x, to->cosine), wd_scale(y, to->sine)));
    wd across = wd_abs(wd_sub(wd_scale(y, to->cosine), wd_scale(x, to->sine)));
    along = wd_max(wd_sub(along, wd_splat(to->half_x)), wd_zero());
    across = wd_max(wd_sub(across, wd_splat(to->half_y)), wd_zero());
    return wd_sqrt(wd_mul_add(along, along, wd_mul(across, across)));
}

DV_INLINE void add_pad(pad_tile *tile, size_t at, wd distance, wd level, const dv_pads *pads)
{
    wd nearest = wd_load(tile->nearest + at);
    wm is_nearer = wd_less(distance, nearest);
    wd_store(tile->nearest + at, wd_select(is_nearer, distance, nearest));
    wd_store(tile->level + at, wd_select(is_nearer, level, wd_load(tile->level + at)));

    wd apron = wd_splat(pads->apron), reach = wd_splat(pads->apron + pads->shoulder);
    wd step = smooth_step_of((wd[]){distance, apron, reach});
    wd odds = wd_div(wd_sub(wd_splat(1), step), wd_max(step, wd_splat(1e-100)));
    wm is_reached = wd_less(distance, reach);
    wd_store(tile->weight + at, wd_add(wd_load(tile->weight + at), wd_keep(is_reached, odds)));
    wd_store(tile->sum + at,
             wd_add(wd_load(tile->sum + at), wd_keep(is_reached, wd_mul(odds, level))));
}

static void pads_level(double *heights, const dv_pads *pads, size_t row, size_t column,
                       const uint32_t *near, size_t count)
{
    const dv_heightfield ground = pads->ground;
    size_t rows = dv_min_size(DV_PAD_SIDE, ground.y.samples - row);
    size_t columns = dv_min_size(DV_PAD_SIDE, ground.x.samples - column);
    pad_tile tile = {{0}, {0}, {0}, {0}};
    for (size_t at = 0; at < PAD_SAMPLES; at += WD_LANES)
        wd_store(tile.nearest + at, wd_splat(INFINITY));

    for (size_t k = 0; k < count; k++) {
        const dv_footprint pad = pads->footprints[near[k]];
        wd level = wd_splat(pads->levels[near[k]] - ground.base);
        double reach = (dv_footprint_reach(&pad) + pads->apron + pads->shoulder) * 1.001;
        for (size_t j = 0; j < rows; j++) {
            wd y = wd_sub(sample_place(&ground.y, wd_splat((double)(row + j))), wd_splat(pad.y));
            for (size_t i = 0; i < columns && fabs(wd_first(y)) <= reach; i += WD_LANES) {
                wd x = sample_place(&ground.x, wd_count_from((double)(column + i)));
                x = wd_sub(x, wd_splat(pad.x));
                if (wm_any(wd_less_equal(wd_abs(x), wd_splat(reach))))
                    add_pad(&tile, j * DV_PAD_SIDE + i, distance_to_footprint(&pad, x, y), level,
                            pads);
            }
        }
    }
    for (size_t j = 0; j < rows; j++) {
        double *line = heights + (row + j) * ground.x.samples + column;
        for (size_t i = 0, at = j * DV_PAD_SIDE; i < columns; i += WD_LANES, at += WD_LANES) {
            wd old = wd_load_some(line + i, columns - i), weight = wd_load(tile.weight + at);
            wd eased = wd_div(wd_add(old, wd_load(tile.sum + at)), wd_add(weight, wd_splat(1)));
            wm is_on_pad = wd_less_equal(wd_load(tile.nearest + at), wd_splat(pads->apron));
            wm changes = wm_and(wm_or(is_on_pad, wd_less(wd_zero(), weight)), wd_is_finite(old));
            wd shaped = wd_select(is_on_pad, wd_load(tile.level + at), eased);
            wd_store_some(line + i, wd_select(changes, shaped, old),
                          dv_min_size(columns - i, WD_LANES));
        }
    }
}
