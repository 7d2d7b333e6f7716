#include "algorithms/footprint_tree.h"

enum { CURVE_BITS = 16, BLOCK = 256, LINE = 64 };

static const dv_extent NOWHERE = {INFINITY, INFINITY, -INFINITY, -INFINITY};

DV_INLINE dv_extent joined(dv_extent a, dv_extent b)
{
    return (dv_extent){dv_min(a.low_x, b.low_x), dv_min(a.low_y, b.low_y),
                       dv_max(a.high_x, b.high_x), dv_max(a.high_y, b.high_y)};
}

/* How far along the Hilbert curve a cell lies. Without branches, so that loops over it vectorise.
 */
DV_INLINE uint32_t along_curve(uint32_t x, uint32_t y)
{
    uint32_t along = 0;
    DV_UNROLL
    for (int bit = CURVE_BITS - 1; bit >= 0; bit--) {
        uint32_t right = x >> bit & 1, up = y >> bit & 1;
        uint32_t swap = (x ^ y) & (up - 1), change = swap ^ ((up - 1) & (0 - right));
        along = along << 2 | right << 1 | (right ^ up);
        x ^= change, y ^= change;
    }
    return along;
}

/* False if all are in one place. Coordinates are halved, so that no span overflows. */
DV_OUT_OF_LINE bool key_by_place(dv_run *run, dv_keyed *entries, size_t count,
                                 const dv_footprint *footprints)
{
    dv_extent all = NOWHERE;
    for (size_t i = 0; i < count; i++) {
        double x = footprints[entries[i].row].x / 2, y = footprints[entries[i].row].y / 2;
        all = joined(all, (dv_extent){x, y, x, y});
    }
    double scale = ((1 << CURVE_BITS) - 1) / dv_max(all.high_x - all.low_x, all.high_y - all.low_y);
    if (!isfinite(scale))
        return false;
    for (size_t first = 0; first < count && dv_keep_going(run, 8 * BLOCK); first += BLOCK) {
        uint32_t x[BLOCK], y[BLOCK];
        size_t size = dv_min_size(BLOCK, count - first);
        for (size_t i = 0; i < size; i++) {
            const dv_footprint *one = &footprints[entries[first + i].row];
            x[i] = (uint32_t)(int32_t)((one->x / 2 - all.low_x) * scale);
            y[i] = (uint32_t)(int32_t)((one->y / 2 - all.low_y) * scale);
        }
        for (size_t i = 0; i < size; i++)
            x[i] = along_curve(x[i], y[i]);
        for (size_t i = 0; i < size; i++)
            entries[first + i].key = x[i];
    }
    return run->status == DV_OK;
}

/* A crowd within one cell of the curve, such as a whole level beside one far outlier, gets a curve
 * of its own. Each is 65,535 times smaller, so doubles leave room for only 131 of them. */
static void order_by_place(dv_run *run, dv_keyed *entries, dv_keyed *spare, size_t count,
                           const dv_footprint *footprints)
{
    if (count <= DV_FAN || !key_by_place(run, entries, count, footprints))
        return;
    dv_sort(run, entries, spare, count);
    for (size_t first = 0, tied; first < count; first += tied) {
        tied = dv_tied(entries + first, count - first);
        if (tied > DV_FAN)
            order_by_place(run, entries + first, spare, tied, footprints);
    }
}

/* Of leaves or nodes above that many children. */
static size_t parents_of(size_t children) { return children ? dv_ceil_div(children, DV_FAN) : 1; }

static uint16_t first_bits(size_t count)
{
    return (uint16_t)((1u << dv_min_size(count, DV_FAN)) - 1);
}

static void set_child(dv_footprint_node *nodes, size_t child, dv_extent extent)
{
    dv_footprint_node *node = &nodes[child / DV_FAN];
    size_t k = child % DV_FAN;
    node->low_x[k] = extent.low_x, node->low_y[k] = extent.low_y;
    node->high_x[k] = extent.high_x, node->high_y[k] = extent.high_y;
}

typedef struct {
    const dv_footprint_tree *tree;
    const dv_footprint *footprints;
    const dv_keyed *order;
} leaf_job;

/* The last leaf is filled up with the last footprint. */
static void fill_leaves(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const leaf_job *job = context;
    const dv_footprint_tree *tree = job->tree;
    const dv_keyed *order = job->order;
    for (size_t index = begin, last = tree->count - 1; index < end; index++) {
        dv_footprint_leaf *leaf = &tree->leaves[index];
        dv_extent extent = NOWHERE;
        for (size_t k = 0, slot = index * DV_FAN; k < DV_FAN; k++, slot++) {
            uint32_t row = order[dv_min_size(slot, last)].row;
            const dv_footprint *one = &job->footprints[row];
            const dv_footprint *next = &job->footprints[order[dv_min_size(slot + 24, last)].row];
            dv_prefetch_line((uintptr_t)&next->x);
            dv_prefetch_line((uintptr_t)&next->half_y);
            leaf->x[k] = one->x, leaf->y[k] = one->y, leaf->row[k] = row;
            leaf->reach[k] = dv_footprint_reach(one);
            if (tree->boxes)
                tree->boxes[slot] = *one;
            extent = joined(extent, dv_footprint_extent(one));
        }
        tree->present[0][index] = first_bits(tree->count - index * DV_FAN);
        set_child(tree->nodes[1], index, extent);
    }
}

/* The nodes of a level have the extents of their `children` so far. */
static void finish_level(const dv_footprint_tree *tree, int level, size_t children)
{
    size_t count = parents_of(children);
    for (size_t child = children; child < count * DV_FAN; child++)
        set_child(tree->nodes[level], child, NOWHERE);
    for (size_t index = 0; index < count; index++) {
        const dv_footprint_node *node = &tree->nodes[level][index];
        dv_extent extent = NOWHERE;
        for (size_t k = 0; k < DV_FAN; k++)
            extent = joined(extent, (dv_extent){node->low_x[k], node->low_y[k], node->high_x[k],
                                                node->high_y[k]});
        tree->present[level][index] = first_bits(children - index * DV_FAN);
        if (level < tree->top)
            set_child(tree->nodes[level + 1], index, extent);
    }
}

static void *take(char **space, size_t bytes)
{
    char *start = *space + (0 - (uintptr_t)*space) % LINE;
    *space = start + bytes;
    return start;
}

static void lay_out(dv_footprint_tree *tree, char *space, bool has_boxes)
{
    size_t count = parents_of(tree->count);
    tree->leaves = take(&space, count * sizeof *tree->leaves);
    tree->present[0] = take(&space, count * sizeof(uint16_t));
    do {
        count = parents_of(count);
        tree->nodes[++tree->top] = take(&space, count * sizeof(dv_footprint_node));
        tree->present[tree->top] = take(&space, count * sizeof(uint16_t));
    } while (count > 1);
    tree->boxes = has_boxes ? take(&space, 0) : NULL;
}

double dv_footprint_tree_space(size_t count)
{
    double leaves = (double)parents_of(count), nodes = leaves / (DV_FAN - 1) + DV_MOST_LEVELS;
    return 2.0 * (double)count * sizeof(dv_keyed) +
           leaves * (sizeof(dv_footprint_leaf) + 2 + DV_FAN * sizeof(dv_footprint)) +
           nodes * (sizeof(dv_footprint_node) + 2) + (2 * DV_MOST_LEVELS + 1) * LINE;
}

dv_footprint_tree dv_build_footprint_tree(dv_run *run, void *space, const dv_footprint *footprints,
                                          size_t count)
{
    dv_footprint_tree tree = {0};
    bool has_boxes = false;
    dv_keyed *order = space;
    for (size_t row = 0; row < count && dv_loop_goes_on(run, row, 3); row++) {
        const dv_footprint *one = &footprints[row];
        if (one->half_x > 0 && isfinite(one->x) && isfinite(one->y)) {
            order[tree.count++].row = (uint32_t)row;
            has_boxes |= !dv_is_disc(one);
        }
    }
    order_by_place(run, order, order + count, tree.count, footprints);
    lay_out(&tree, (char *)(order + 2 * count), has_boxes);
    size_t children = dv_ceil_div(tree.count, DV_FAN);
    dv_parallel_for(run, fill_leaves, &(leaf_job){&tree, footprints, order}, children, 15 * DV_FAN);
    if (run->status != DV_OK)
        tree.count = children = 0, tree.top = 1;
    for (int level = 1; level <= tree.top; level++, children = parents_of(children))
        finish_level(&tree, level, children);
    return tree;
}
