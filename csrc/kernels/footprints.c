/* Instances to their footprints, and the search for those that overlap one. */
#include "kernels/footprints.h"
#include "kernels/loop.h"
#include "simd/quat.h"

/* The unit vector of a yaw. Where X points straight up or down, Y still tells it. */
DV_INLINE wvec3 yaw_vector(wquat rotation)
{
    wd square;
    waxes axes = wquat_stretched_axes(&square, rotation);
    wvec3 ahead = {axes.x.x, axes.x.y, wd_zero()};
    wvec3 by_side = {axes.y.y, wd_negate(axes.y.x), wd_zero()};
    ahead = wvec3_select(wd_less(wvec3_dot(ahead, ahead), wd_splat(1e-12)), by_side, ahead);
    return wvec3_div(ahead, wd_sqrt(wvec3_dot(ahead, ahead)));
}

/* Locations, quaternions, scales and the numbers of meshes, to rows of dv_footprint. One that has
 * no area, or is not finite, takes no room. */
static void footprints_place(const dv_batch *batch)
{
    const dv_footprint_sizes sizes = *(const dv_footprint_sizes *)batch->params;
    wd zero = wd_zero(), last = wd_splat((double)sizes.count - 1);
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wvec3 at = wvec3_load(batch->in[0] + 3 * i), scale = wvec3_load(batch->in[2] + 3 * i);
        wd half_x, half_y, mesh = wd_min(wd_max(wd_load(batch->in[3] + i), zero), last);
        wd_gather2(&half_x, &half_y, sizes.halves, 2, dv_indices_of(mesh));
        wm is_disc = wd_less(half_y, zero);
        wvec3 ahead = {zero, zero, zero};
        if (!wm_all(is_disc))
            ahead = wvec3_select(is_disc, ahead, yaw_vector(wquat_load(batch->in[1] + 4 * i)));

        /* A rounded heading would make neighbours in a slanting row overlap by a last digit. */
        wm is_square_on = wd_equal(wd_mul(ahead.x, ahead.y), zero);
        wd shrink = wd_select(is_square_on, wd_splat(1), wd_splat(1 - 0x1p-40));
        wd along = wd_mul(wd_abs(scale.x), shrink), across = wd_mul(wd_abs(scale.y), shrink);
        half_x = wd_mul(half_x, wd_select(is_disc, wd_max(along, across), along));
        half_y = wd_select(is_disc, half_x, wd_mul(half_y, across));

        wd taint = wvec3_taint((wvec3){at.x, at.y, wd_add(ahead.x, wd_add(along, across))});
        wm takes_room = wm_and(wd_less(wd_add(wd_add(half_x, half_y), taint), wd_splat(1e150)),
                               wd_less(zero, wd_min(half_x, half_y)));
        wd columns[] = {at.x, at.y, ahead.x, ahead.y, wd_keep(takes_room, half_x), half_y};
        double *out = (double *)batch->out[0] + DV_FOOTPRINT_WIDTH * i;
        for (size_t k = 0; k < DV_FOOTPRINT_WIDTH; k++)
            wd_store_column(out + k, DV_FOOTPRINT_WIDTH, columns[k]);
    }
}

typedef struct {
    const dv_footprint_tree *tree;
    dv_footprint sought;
    dv_extent extent;
    double reach;
    uint32_t first_row;
    dv_visitor *visit;
    void *context;
} footprint_search;

DV_INLINE bool disc_enters_box(const dv_footprint *disc, const dv_footprint *box)
{
    double x = disc->x - box->x, y = disc->y - box->y;
    double along = dv_max(fabs(x * box->cosine + y * box->sine) - box->half_x, 0);
    double across = dv_max(fabs(y * box->cosine - x * box->sine) - box->half_y, 0);
    return along * along + across * across < disc->half_x * disc->half_x;
}

/* Of two whose circles overlap. */
DV_INLINE bool footprints_overlap(const dv_footprint *a, const dv_footprint *b)
{
    if (dv_is_disc(a))
        return dv_is_disc(b) || disc_enters_box(a, b);
    return dv_is_disc(b) ? disc_enters_box(b, a) : dv_separation(a, b) < 0;
}

DV_INLINE void search_footprint_leaf(const footprint_search *search, size_t index)
{
    const dv_footprint_leaf *leaf = &search->tree->leaves[index];
    unsigned near = 0;
    for (size_t k = 0; k < DV_FAN; k += WD_LANES) {
        wd x = wd_sub(wd_load(leaf->x + k), wd_splat(search->sought.x));
        wd y = wd_sub(wd_load(leaf->y + k), wd_splat(search->sought.y));
        wd reach = wd_add(wd_load(leaf->reach + k), wd_splat(search->reach));
        near |= wm_bits(wd_less(wd_mul_add(x, x, wd_mul(y, y)), wd_mul(reach, reach))) << k;
    }
    unsigned wanted = 0;
    for (size_t k = 0; k < DV_FAN && search->first_row; k++)
        wanted |= (unsigned)(leaf->row[k] >= search->first_row) << k;
    near &= search->tree->present[0][index] & (search->first_row ? wanted : ~0u);
    for (; near; near &= near - 1) {
        size_t slot = index * DV_FAN + dv_lowest_bit(near);
        dv_footprint found = dv_footprint_in(search->tree, slot);
        if (footprints_overlap(&search->sought, &found))
            search->visit(search->context, slot);
    }
}

static void search_footprint_node(const footprint_search *search, int level, size_t index)
{
    const dv_footprint_node *node = &search->tree->nodes[level][index];
    const dv_extent extent = search->extent;
    unsigned near = 0;
    for (size_t k = 0; k < DV_FAN; k += WD_LANES) {
        wm by_x = wm_and(wd_less_equal(wd_load(node->low_x + k), wd_splat(extent.high_x)),
                         wd_less_equal(wd_splat(extent.low_x), wd_load(node->high_x + k)));
        wm by_y = wm_and(wd_less_equal(wd_load(node->low_y + k), wd_splat(extent.high_y)),
                         wd_less_equal(wd_splat(extent.low_y), wd_load(node->high_y + k)));
        near |= wm_bits(wm_and(by_x, by_y)) << k;
    }
    for (near &= search->tree->present[level][index]; near; near &= near - 1) {
        size_t child = index * DV_FAN + dv_lowest_bit(near);
        if (level == 1)
            search_footprint_leaf(search, child);
        else
            search_footprint_node(search, level - 1, child);
    }
}

static void footprints_search(const dv_footprint_tree *tree, const dv_footprint *sought,
                              uint32_t first_row, dv_visitor *visit, void *context)
{
    _Static_assert(DV_FAN % WD_LANES == 0, "a node is whole wide values");
    footprint_search search = {
        tree,  *sought, dv_footprint_extent(sought), dv_footprint_reach(sought), first_row,
        visit, context};
    if (sought->half_x > 0)
        search_footprint_node(&search, tree->top, 0);
}
